"""Google Takeout: a JSON file for each photo, and one for each album."""

import re
from collections.abc import Iterator
from datetime import timedelta

from photoseeker.photos.date_parsing import stamp_from_epoch
from photoseeker.photos.facts import Visibility
from photoseeker.photos.sidecars import (
    ExportedJson,
    Record,
    Spot,
    dated,
    file_key,
    filled,
    json_value,
)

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


class _Time(ExportedJson):
    timestamp: str = ""


class _Person(ExportedJson):
    name: str = ""


class _Photo(ExportedJson):
    photoTakenTime: _Time = _Time()
    creationTime: _Time = _Time()
    geoData: Spot = Spot()
    geoDataExif: Spot = Spot()
    description: str = ""
    people: tuple[_Person, ...] = ()
    favorited: bool = False
    archived: bool = False
    inLockedFolder: bool = False
    trashed: bool = False
    inTrash: bool = False

    @property
    def visibility(self) -> Visibility:
        if self.inLockedFolder:
            return Visibility.HIDDEN
        return Visibility.ARCHIVED if self.archived else Visibility.SHOWN


class _Titled(ExportedJson):
    title: str = ""


class _Album(_Titled):
    albumData: _Titled = _Titled()  # Where older archives have the title.


def parse_takeout(text: str) -> Record:
    """Raises ValueError."""
    photo = _Photo.of(json_value(text))
    taken = stamp_from_epoch(photo.photoTakenTime.timestamp)
    uploaded = stamp_from_epoch(photo.creationTime.timestamp)
    return dated(photo.photoTakenTime.timestamp, taken) | Record(
        may_correct=not (taken and uploaded and abs(taken.time - uploaded.time) < UPLOAD_DELAY),
        point=photo.geoData.point or photo.geoDataExif.point,
        captions=(photo.description.strip(),),
        people=filled(person.name for person in photo.people),
        is_favourite=photo.favorited,
        is_deleted=photo.trashed or photo.inTrash,
        visibility=photo.visibility,
    )


def parse_album(text: str) -> Record:
    album = _Album.of(json_value(text))
    title = album.title.strip() or album.albumData.title.strip()
    return Record(albums=() if YEAR_FOLDER.fullmatch(title) else (title,))
