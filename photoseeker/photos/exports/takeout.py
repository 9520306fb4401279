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

NAME_LIMIT, LONG_ENDING = 46, ".supplemental-metadata"
# What an edit's name ends with, and what Google's own creations' do. They have no records.
EDIT_WORDS = (
    "edited|bearbeitet|modifié|editado|editada|ha editado|modificato|bewerkt|edytowane|editat"
    "|redigert|redigerad|redigeret|muokattu|upraveno|upravené|szerkesztett|düzenlendi|изменено"
    "|измененный|змінено|редактирано|編集済み|已修改|已编辑|已編輯|수정됨"
)
EDITED = re.compile(rf"[- ](?:{EDIT_WORDS}|effects|smile|mix)(?=(?:\(\d+\))?$)")
_PHOTOS = r"(?:[pf]h?ot[oók]\S*|zdjęcia|kuvat|снимки|фото|フォト|相册|相簿|포토)"
PRODUCT_FOLDER = re.compile(rf"google\s{_PHOTOS}|{_PHOTOS}\s(?:de )?google")
ARCHIVE_FOLDER = re.compile(r"takeout(?:[ _(-]*\d.*)?")
BINS = frozenset(
    "bin trash papierkorb corbeille papelera paperera cestino lixeira lixo prullenbak prullenmand "
    "kosz koš kôš kuka papperskorgen papperskorg papirkurv roskakori корзина кошик ゴミ箱 回收站 "
    "垃圾桶 휴지통 кошче отпад otpad smeće smetnjak šiukšliadėžė atkritne prügikast κάδος sampah "
    "ถังขยะ אשפה المهملات".split()
) | {"çöp kutusu", "coș de gunoi", "κάδος απορριμμάτων", "thùng rác"}
# Each record says so too; the folder's name is for a photo whose record is in a later part.
LOCKED_FOLDERS = frozenset(
    "locked folder, gesperrter ordner, dossier verrouillé, carpeta bloqueada, carpeta privada, "
    "cartella protetta, pasta trancada, vergrendelde map, folder zablokowany".split(", ")
)
# An album's file is called "metadata" in the account's language, and holds a title and no photo.
MAY_BE_ALBUM = re.compile(r"[^.\d]+(?:\(\d+\))?\.json")
YEAR_FOLDER = re.compile(
    r"(?i)(?:photos|fotos?|foto's|fotky|fotografie|zdjęcia|фото|снимки)\b.{0,8} \d{4}( ?г\.)?"
    r"|\d{4} ?年の?\S+|\d{4} yılına ait \S+"
)
# Where Google could not read a file's date, it gives the time of the upload as both.
UPLOAD_DELAY = timedelta(minutes=5)


def place_in_archive(folders: tuple[str, ...]) -> tuple[str, ...] | None:
    """The folders below Google Photos, which are alike in every part. None outside a Takeout."""
    keys = tuple(map(file_key, folders))
    for pattern in (PRODUCT_FOLDER, ARCHIVE_FOLDER):
        if found := [n for n, key in enumerate(keys) if pattern.fullmatch(key)]:
            below = keys[found[-1] + 1 :]
            is_product = pattern is ARCHIVE_FOLDER and below and "google" in below[0].split()
            return below[1:] if is_product else below
    return None


def _cut(name: str) -> str:
    """Google counts UTF-16 units, of which an emoji has two."""
    units = name.encode("utf-16-le", "surrogatepass")[: 2 * NAME_LIMIT]
    return units.decode("utf-16-le", "ignore")


def record_names(name: str) -> Iterator[str]:
    """What the JSON file of a photo may be called, likeliest first. `name` is in lower case."""
    stem, _, extension = name.rpartition(".")
    for base in dict.fromkeys([stem, EDITED.sub("", stem)]):
        readings = [(base, "")]  # The photo's own name may really have ended in "(1)".
        if numbered := re.fullmatch(r"(.*)(\(\d+\))", base):
            readings.insert(0, (numbered[1], numbered[2]))
        for original, number in readings:
            whole = f"{original}.{extension}"
            for form in (whole + LONG_ENDING, whole, original + LONG_ENDING, original):
                yield f"{form[:NAME_LIMIT] if form.isascii() else _cut(form)}{number}.json"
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
    photoTakenTime: _Time | None = None


def parse_takeout(text: str) -> Record:
    """Raises ValueError."""
    photo = _Photo.of(json_value(text))
    taken = stamp_from_epoch(photo.photoTakenTime.timestamp)
    uploaded = stamp_from_epoch(photo.creationTime.timestamp)
    may_be_upload = bool(taken and uploaded and abs(taken.time - uploaded.time) < UPLOAD_DELAY)
    return dated(photo.photoTakenTime.timestamp, taken) | Record(
        may_correct=not may_be_upload,
        may_be_upload=may_be_upload,
        point=photo.geoData.point or photo.geoDataExif.point,
        captions=(photo.description.strip(),),
        people=filled(person.name for person in photo.people),
        is_favourite=photo.favorited,
        is_left_out=photo.trashed or photo.inTrash,
        visibility=photo.visibility,
    )


def parse_album(text: str) -> Record:
    album = _Album.of(json_value(text))
    title = album.title.strip() or album.albumData.title.strip()
    return Record(albums=() if album.photoTakenTime or YEAR_FOLDER.fullmatch(title) else (title,))
