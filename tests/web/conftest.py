"""A real kiwix-serve and a real MediaWiki, holding three short articles written for the tests."""

import os
import subprocess

import pytest
from PIL import Image

from photoseeker.app import model_choice
from tests.support.running import finish, one_at_a_time
from tests.support.servers import free_port, program, require

MEDIAWIKI = "/usr/share/mediawiki"
ARTICLES = {
    "2022 World Cup final": (
        "The stadium had opened on 22 November 2021, a year ahead of the tournament. "
        "Argentina won the World Cup on 18 December 2022, beating France on penalties. "
        "Argentina had also won the World Cup on 29 June 1986. "
        "The team paraded through Buenos Aires on 20 December 2022."
    ),
    "Lisbon rocket": (
        "Many travellers come to the coast in summer for its light and its food. "
        "The rocket in Lisbon is a full-size model of a launcher, and is known as the "
        "White Needle. "
        "It stands between four lightning masts, which are lit at dusk."
    ),
    "Tea": (
        "Tea is a drink made by steeping dried leaves in hot water. A cup is drunk the world over."
    ),
}


@pytest.fixture(scope="session")
def minilm():
    with one_at_a_time():
        finish(model_choice.install("passages"))


@pytest.fixture(scope="session")
def kiwix(tmp_path_factory):
    require("kiwix-tools and zim-tools", "kiwix-serve", "zimwriterfs")
    pages, zim, port = (
        tmp_path_factory.mktemp("pages"),
        tmp_path_factory.mktemp("zim") / "w.zim",
        free_port(),
    )
    for number, (title, text) in enumerate(ARTICLES.items()):
        page = f"<html><head><title>{title}</title></head><body><h1>{title}</h1><p>{text}</p>"
        (pages / f"{number}.html").write_text(page)
    Image.new("RGB", (48, 48)).save(pages / "icon.png")
    about = [
        "-w",
        "2.html",
        "-I",
        "icon.png",
        "-l",
        "eng",
        "-t",
        "Tests",
        "-d",
        "Tests",
        "-n",
        "tests",
    ]
    subprocess.run(["zimwriterfs", *about, "-c", "Tests", "-p", "Tests", pages, zim], check=True)
    with program(["kiwix-serve", "-i", "127.0.0.1", "-p", port, zim], port) as url:
        yield url


@pytest.fixture(scope="session")
def mediawiki(tmp_path_factory):
    require("mediawiki, php-cli and php-sqlite3", "php", MEDIAWIKI)
    folder, port = tmp_path_factory.mktemp("wiki"), free_port()
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments, text=""):
        command = ["php", f"{MEDIAWIKI}/maintenance/{script}.php", *map(str, arguments)]
        subprocess.run(
            command, input=text, text=True, env=environment, check=True, stdout=subprocess.DEVNULL
        )

    where = ["--dbtype", "sqlite", "--dbpath", folder, "--confpath", folder, "--scriptpath", ""]
    server = ["--server", f"http://127.0.0.1:{port}", "--pass", "only-for-this-test"]
    maintain("install", *where, *server, "Tests", "Admin")
    with settings.open("a") as file:
        file.write(
            '$wgRightsText = "CC BY-SA"; $wgPingback = false; $wgUseInstantCommons = false;\n'
        )
    for title, text in ARTICLES.items():
        maintain("edit", title, text=text)
    with program(["php", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], port, env=environment) as url:
        yield f"{url}/api.php"
