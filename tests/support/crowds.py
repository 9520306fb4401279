"""Figures that differ in face and in clothes, made from the one free portrait that there is."""

from PIL import Image, ImageChops, ImageOps

from tests.support.pictures import sample

SUIT = (0, 215, 380, 512)


def figure(colour=None):
    """The astronaut, in her orange suit or in one of that colour."""
    picture = sample("astronaut.png")
    if colour:
        suit = ImageOps.autocontrast(picture.crop(SUIT).convert("L")).convert("RGB")
        picture.paste(ImageChops.multiply(suit, Image.new("RGB", suit.size, colour)), SUIT)
    return picture.crop((20, 0, 380, 512))


def side_by_side(*figures):
    picture = Image.new("RGB", (sum(own.width for own in figures), figures[0].height))
    for number, own in enumerate(figures):
        picture.paste(own, (number * own.width, 0))
    return picture


def from_the_neck_down(colour=None):
    scene = sample("grass.png").resize((700, 700))
    scene.paste(figure(colour).crop((0, 200, 360, 512)), (170, 300))
    return scene
