"""Real photos (scikit-image's free samples) with the times and places that a test wants."""

import struct
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageDraw, ImageEnhance, ImageFont, TiffImagePlugin

SAMPLES = Path(find_spec("skimage").origin).parent / "data"
LISBON, PARIS = (38.7139, -9.1394), (48.8566, 2.3522)
# File stem: sample, time, position.
HISTORY = {
    "a1": ("rocket.jpg", "2021-06-05 09:00", LISBON),
    "a2": ("chelsea.png", "2021-06-05 14:00", LISBON),
    "a3": ("chelsea.png", "2021-06-05 14:05", LISBON),
    "a4": ("coffee.png", "2021-06-05 19:00", None),
    "a5": ("grass.png", "2021-06-05 19:10", LISBON),
    "b1": ("motorcycle_left.png", "2021-06-06 10:00", LISBON),
    "b2": ("chelsea.png", "2021-06-06 15:00", LISBON),
    "b3": ("brick.png", "2021-06-06 16:00", LISBON),
    "c1": ("astronaut.png", "2022-12-18 10:00", PARIS),
    "c2": ("coffee.png", "2022-12-18 11:00", PARIS),
    "c3": ("chelsea.png", "2022-12-18 16:00", PARIS),
    "c4": ("gravel.png", "2022-12-18 17:00", PARIS),
    "d1": ("motorcycle_right.png", "2022-12-19 10:00", PARIS),
    "d2": ("coins.png", "2022-12-19 12:00", PARIS),
    "d3": ("hubble_deep_field.jpg", "2022-12-19 22:00", PARIS),
}


def sample(name, trim=0):
    """Each `trim` is a slightly different shot of the same scene."""
    image = Image.open(SAMPLES / name).convert("RGB")
    image.thumbnail((640, 640))
    return image.crop((trim, trim // 2, image.width, image.height))


def exif_for(taken=None, position=None, **tags):
    exif = Image.Exif()
    for name, value in tags.items():
        exif[ExifTags.Base[name]] = value
    if taken:
        written = f"{datetime.fromisoformat(taken):%Y:%m:%d %H:%M:%S}"
        exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: written}
    if position:
        lat, lon = position
        exif[ExifTags.IFD.GPSInfo] = {
            1: "NS"[lat < 0],
            2: (abs(lat), 0.0, 0.0),
            3: "EW"[lon < 0],
            4: (abs(lon), 0.0, 0.0),
        }
    return exif


def save(image, path, taken=None, position=None, **tags):
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, exif=exif_for(taken, position, **tags).tobytes())
    return path


def write_dng(path, taken=None):
    """A RAW file with no preview, red at its top left. `taken` is as EXIF has it."""
    mosaic = np.full((64, 96), 20_000, np.uint16)
    mosaic[:32, :48], mosaic[:32:2, :48:2] = 500, 60_000
    tags = TiffImagePlugin.ImageFileDirectory_v2()
    for number, kind, value in (
        (262, 3, 32803),
        (33421, 3, (2, 2)),
        (33422, 1, b"\0\1\1\2"),
        (50706, 1, b"\1\4\0\0"),
    ):
        tags.tagtype[number], tags[number] = kind, value
    if taken:
        tags.tagtype[36867], tags[36867] = 2, taken
    Image.fromarray(mosaic).save(path, "TIFF", tiffinfo=tags)
    grey, mosaic_kind = (struct.pack("<HHIH", 262, 3, 1, kind) for kind in (1, 32803))
    path.write_bytes(path.read_bytes().replace(grey, mosaic_kind))


def xmp(body):
    """A packet, with the usual prefixes declared."""
    spaces = {
        "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
        "dc": "http://purl.org/dc/elements/1.1/",
        "xmp": "http://ns.adobe.com/xap/1.0/",
        "photoshop": "http://ns.adobe.com/photoshop/1.0/",
        "lr": "http://ns.adobe.com/lightroom/1.0/",
        "digiKam": "http://www.digikam.org/ns/1.0/",
        "core": "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/",
        "ext": "http://iptc.org/std/Iptc4xmpExt/2008-02-29/",
    }
    declared = " ".join(f'xmlns:{prefix}="{space}"' for prefix, space in spaces.items())
    return f"<rdf:RDF {declared}><rdf:Description>{body}</rdf:Description></rdf:RDF>"


def describe(path, **fields):
    """Writes its sidecar. `dc_subject=[...]` is the bag dc:subject."""

    def element(name, value):
        items = "".join(f"<rdf:li>{own}</rdf:li>" for own in value)
        content = f"<rdf:Bag>{items}</rdf:Bag>" if isinstance(value, list) else value
        return f"<{name}>{content}</{name}>"

    body = "".join(element(name.replace("_", ":"), value) for name, value in fields.items())
    path.with_name(f"{path.name}.xmp").write_text(xmp(body), "utf-8")
    return path


def add_iptc(path, fields):
    """To a JPEG. `fields` are bytes, by their number in the application record."""
    block = b"".join(b"\x1c\2%c%b%b" % (n, len(own).to_bytes(2), own) for n, own in fields.items())
    segment = (
        b"Photoshop 3.0\x008BIM\4\4\0\0" + len(block).to_bytes(4) + block + b"\0" * (len(block) % 2)
    )
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xed" + (len(segment) + 2).to_bytes(2) + segment + data[2:])
    return path


def marked(number=0, size=(96, 64)):
    """Red at its top left when upright."""
    image = Image.new("RGB", size, (number % 256, 200, 255 - number // 256))
    image.paste("red", (0, 0, size[0] // 3, size[1] // 3))
    ImageDraw.Draw(image).text((40, 30), str(number), "black")
    return image


def unrelated(number):
    """Like no other number's."""
    blocks = np.random.default_rng(number).integers(256, size=(6, 8, 3), dtype=np.uint8)
    return Image.fromarray(blocks).resize((96, 72), Image.Resampling.BICUBIC)


def retouched(image):
    return ImageEnhance.Brightness(image).enhance(0.8)


def is_upright(image):
    red, green, _ = image.convert("RGB").getpixel((image.width // 10, image.height // 10))
    return red > 180 and green < 90


def sign(text):
    image = sample("brick.png")
    draw = ImageDraw.Draw(image)
    draw.rectangle((16, 190, 496, 300), "white", "navy", 6)
    draw.text((256, 245), text, "navy", ImageFont.load_default(44), anchor="mm")
    return image


def write_history(folder):
    for number, (stem, (name, taken, position)) in enumerate(HISTORY.items()):
        save(sample(name, 3 * number), folder / f"{stem}.jpg", taken, position)
    return folder
