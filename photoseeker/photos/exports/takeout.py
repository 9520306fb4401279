"""Google Takeout: a JSON file for each photo, and one for each album."""

import re
from collections.abc import Iterator
from datetime import timedelta

from photoseeker.photos.coordinates import degrees, valid_point
from photoseeker.photos.dates.stamps import stamp_from_epoch
from photoseeker.photos.exports.exported import (
    Record,
    dated,
    is_yes,
    json_object,
    part,
    text_of,
    texts_in,
)
from photoseeker.photos.facts import Visibility
from photoseeker.photos.sidecars import file_key

NAME_LIMIT = 46
EDITED = re.compile(
    r"[- ](?:edited|effects|smile|mix|bearbeitet|modifié|editado|editada|ha editado|modificato"
    r"|bewerkt|edytowane|editat|redigert|redigerad|redigeret|muokattu|upraveno|szerkesztett"
    r"|düzenlendi|изменено|измененный|編集済み|已修改|已编辑|已編輯|수정됨)(?=(?:\(\d+\))?$)"
)
_PHOTOS = r"(?:[pf]h?ot[oók]\S*|zdjęcia|kuvat|фото|フォト|相册|相簿|포토)"
PRODUCT_FOLDER = re.compile(rf"google\s{_PHOTOS}|{_PHOTOS}\s(?:de )?google")
ARCHIVE_FOLDER = re.compile(r"takeout(?:[ _(-]*\d.*)?")
BINS = frozenset(
    "bin trash papierkorb corbeille papelera paperera cestino lixeira lixo prullenbak prullenmand "
    "kosz koš kôš kuka papperskorgen papperskorg papirkurv roskakori корзина кошик ゴミ箱 回收站 "
    "垃圾桶 휴지통".split()
) | {"çöp kutusu", "coș de gunoi"}
# Each record says so too; the folder's name is for a photo whose record is in a later part.
LOCKED_FOLDERS = frozenset(
    "locked folder, gesperrter ordner, dossier verrouillé, carpeta bloqueada, carpeta privada, "
    "cartella protetta, pasta trancada, vergrendelde map, folder zablokowany".split(", ")
)
ALBUM_FILES = tuple(
    f"{name}.json"
    for name in "metadata metadaten métadonnées metadatos metadati metadados metagegevens metadane "
    "метаданные メタデータ 元数据 中繼資料 메타데이터".split()
)
YEAR_FOLDER = re.compile(
    r"(?i)(?:photos|fotos?|foto's|zdjęcia|фото)\b.{0,8} \d{4}( ?г\.)?|\d{4} ?年の?\S+"
)
# Where Google could not read a file's date, it gives the time of the upload as both.
UPLOAD_DELAY = timedelta(minutes=5)


def place_in_archive(folders: tuple[str, ...]) -> tuple[str, ...] | None:
    """The folders below Google Photos, which are alike in every part. None outside a Takeout."""
    keys = tuple(map(file_key, folders))
    for pattern in (PRODUCT_FOLDER, ARCHIVE_FOLDER):
        if found := [n for n, key in enumerate(keys) if pattern.fullmatch(key)]:
            return keys[found[-1] + 1 :]
    return None


def record_names(name: str) -> Iterator[str]:
    """What the JSON file of a photo may be called, likeliest first. `name` is in lower case."""
    stem, _, extension = name.rpartition(".")
    for base in dict.fromkeys([stem, EDITED.sub("", stem)]):
        readings = [(base, "")]  # The photo's own name may really have ended in "(1)".
        if numbered := re.fullmatch(r"(.*)(\(\d+\))", base):
            readings.insert(0, (numbered[1], numbered[2]))
        for original, number in readings:
            whole = f"{original}.{extension}"
            for form in (f"{whole}.supplemental-metadata", whole, original):
                yield f"{form[:NAME_LIMIT]}{number}.json"
                yield f"{form}{number}.json"


def _visibility(record: dict[str, object]) -> Visibility:
    if is_yes(record.get("inLockedFolder")):
        return Visibility.HIDDEN
    return Visibility.ARCHIVED if is_yes(record.get("archived")) else Visibility.SHOWN


def parse_takeout(text: str) -> Record:
    """Raises ValueError unless the text is a JSON object."""
    record = json_object(text)
    spots = (part(record, name) for name in ("geoData", "geoDataExif"))
    points = (valid_point(degrees(s.get("latitude")), degrees(s.get("longitude"))) for s in spots)
    taken, uploaded = (
        stamp_from_epoch(part(record, name).get("timestamp"))
        for name in ("photoTakenTime", "creationTime")
    )
    return dated(part(record, "photoTakenTime").get("timestamp"), taken) | Record(
        may_correct=not (taken and uploaded and abs(taken.time - uploaded.time) < UPLOAD_DELAY),
        point=next(filter(None, points), None),
        captions=(text_of(record, "description"),),
        people=texts_in(record.get("people"), "name"),
        is_favourite=is_yes(record.get("favorited")),
        is_deleted=is_yes(record.get("trashed")) or is_yes(record.get("inTrash")),
        visibility=_visibility(record),
    )


def parse_album(text: str) -> Record:
    album = json_object(text)
    title = text_of(album, "title") or text_of(part(album, "albumData"), "title")
    return Record(albums=() if YEAR_FOLDER.fullmatch(title) else (title,))
