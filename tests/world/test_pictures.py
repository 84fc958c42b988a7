# ruff: noqa: F811  (Fixtures are imported.)

import asyncio
import io
import struct
import sys
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import pillow_heif
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from campaign import limits, pictures
from campaign.problems import Invalid, NotFound, TooLarge
from campaign.runtime.quotas import Quotas
from campaign.world.pictures import embedded
from tests.archive.conftest import home, laptop  # noqa: F401
from tests.support.cast import hero, lurker
from tests.support.pictures import opened, painted
from tests.support.server import OWNER_TOKEN
from tests.support.world import all_of_the_world, import_notes, reading, zipped

pillow_heif.register_heif_opener()

SIDEWAYS = 0x0112, 3, 1, b"\x06"


def upload(seat, content):
    with TemporaryDirectory() as scratch:
        (file := Path(scratch) / "picture").write_bytes(content)
        return seat.upload_picture(file)


def can_fetch(seat, id):
    try:
        return bool(seat.picture(id))
    except NotFound:
        return False


def vault_of(server, seat):
    with ZipFile(io.BytesIO(server.ask(seat, "GET", "/vault").content)) as vault:
        return {name: vault.read(name) for name in vault.namelist()}


def exif_with(*tags):
    """Each is a number, a type, a count, and four bytes that hold its value or say where that is."""
    listed = b"".join(struct.pack("<HHI4s", *tag) for tag in tags)
    return b"Exif\0\0II*\0\x08\0\0\0" + struct.pack("<H", len(tags)) + listed + bytes(4)


def photo_with(exif, format):
    """One that lies on its side. Pillow won't write faulty EXIF, so that takes the place of sound EXIF afterwards."""
    sound = exif_with(SIDEWAYS, (0x0131, 2, 4, b"Zzy"))
    photo = painted(format=format, exif=exif if format in ("JPEG", "PNG", "WEBP") else sound)
    if format in ("AVIF", "HEIF"):
        at = photo.index(b"Exif\0\0II") + 6 if b"Exif\0\0II" in photo else photo.index(b"II*\0")
        return photo[:at] + exif[6:32].ljust(26) + photo[at + 26 :]
    return photo


def blank_webp(width, height):
    """38 bytes, of any size."""
    bits = struct.pack("<BI", 0x2F, width - 1 | height - 1 << 14) + b"\x88\x88\x08".ljust(13, b"\0")
    return b"RIFF" + struct.pack("<I", 30) + b"WEBPVP8L" + struct.pack("<I", 18) + bits


def png_claiming(width, height):
    header = b"IHDR" + struct.pack("!II", width, height) + painted()[24:29]
    return painted()[:12] + header + struct.pack("!I", zlib.crc32(header)) + painted()[33:]


def animation(format, frames, size=(4, 4)):
    later = [Image.new("RGB", size, (0, number % 256, 0)) for number in range(1, frames)]
    return painted("red", size, format, save_all=True, append_images=later, duration=50)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_phones_photo_is_turned_the_right_way_up_and_loses_its_metadata(format):
    exif, notes = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x010F] = 6, "Zzyxphone"
    notes.add_text("Comment", "Zzyxnote")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photo = Image.new("RGB", (40, 20), "blue")
    photo.paste("red", (0, 0, 20, 20))
    extras = {"exif": exif.tobytes(), "pnginfo": notes, "xmp": b"Zzyxmp", "comment": b"Zzyx", "icc_profile": profile}
    photo.save(file := io.BytesIO(), format, **extras)
    clean = pictures.cleaned(file.getvalue() + b"Zzyxtrailer")
    upright = opened(clean)
    assert b"Zzyx" not in clean and not upright.getexif() and not upright.info.get("icc_profile")
    assert (upright.format, upright.size) == (format if format in ("PNG", "WEBP") else "JPEG", (20, 40))
    assert upright.getpixel((10, 5))[0] > 200 > upright.getpixel((10, 35))[0]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_tag_of_any_type_costs_neither_the_photo_nor_its_orientation(format):
    # Make, resolution, its unit, and the pointers to more tags and to the place.
    for tag in (0x010F, 0x011A, 0x0128, 0x8769, 0x8825):
        for type in range(14):
            faulty = tag, type, 1, b"\x08"
            assert opened(pictures.cleaned(photo_with(exif_with(faulty, SIDEWAYS), format))).size == (20, 40), faulty


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "HEIF"])
def test_a_photo_whose_exif_cannot_be_read_is_taken(format):
    mistyped = (exif_with((0x0112, type, 2, b"6")) for type in range(14))
    for exif in (b"Exif\0\0garbage!", exif_with(SIDEWAYS)[:18], *mistyped):
        assert sorted(opened(pictures.cleaned(photo_with(exif, format))).size) == [20, 40]


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_what_not_every_browser_shows_keeps_its_transparency(format):
    Image.new("RGBA", (64, 64), (255, 0, 0, 0)).save(file := io.BytesIO(), format)
    clean = opened(pictures.cleaned(file.getvalue()))
    assert (clean.format, clean.getpixel((9, 9))[3]) == ("PNG", 0)


@pytest.mark.parametrize("format", ["GIF", "WEBP", "PNG", "AVIF"])
def test_an_animation_still_moves(format):
    frames = [Image.new("RGB", (8, 8), "blue")]
    clean = pictures.cleaned(painted("red", (8, 8), format, save_all=True, append_images=frames, comment=b"Zzyx"))
    assert b"Zzyx" not in clean and opened(clean).n_frames == 2


@pytest.mark.parametrize(
    ("mode", "format"),
    [("1", "PNG"), ("P", "PNG"), ("LA", "PNG"), ("I;16", "PNG"), ("P", "GIF"), ("L", "JPEG"), ("CMYK", "JPEG")],
)
def test_any_kind_of_pixel_is_kept_and_reduced(mode, format):
    Image.new(mode, (600, 300)).save(file := io.BytesIO(), format)
    small, media_type = pictures.reduced(pictures.cleaned(file.getvalue()), 100)
    assert (opened(small).size, media_type) == ((100, 50), "image/webp")


@pytest.mark.parametrize("content", [b"", b"<svg onload='x'/>", painted(format="BMP"), painted(size=(400, 400))[:200]])
def test_what_is_no_picture_is_refused(content):
    with pytest.raises(Invalid):
        pictures.cleaned(content)


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: png_claiming(10_001, 10_000), "100 megapixels"),
        (lambda: png_claiming(1, 10**8), "65,500 pixels wide or high"),
        (lambda: blank_webp(10_000, 10_000), "WebP format may have 25 megapixels"),
        (lambda: blank_webp(16_000, 16_000), "100 megapixels"),
        (lambda: animation("PNG", 2, (3001, 3000)), "9 megapixels in a frame"),
        (lambda: animation("GIF", 2001), "2,000 frames"),
        (lambda: animation("PNG", 2001), "2,000 frames"),
    ],
)
def test_a_picture_past_a_limit_is_refused_with_it(make, limit):
    with pytest.raises(TooLarge, match=limit):
        pictures.cleaned(make())


def test_one_that_an_older_release_took_past_the_limits_is_sent_as_it_is():
    assert opened(pictures.cleaned(blank_webp(50, 50))).size == (50, 50)
    assert pictures.reduced(large := blank_webp(10_000, 10_000), 320) == (large, "image/webp")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces a limit on memory.")
def test_a_decoder_is_stopped_at_the_limit_on_memory_whatever_the_file_claims():
    import resource

    Image.new("1", (10_000, 10_000)).save(file := io.BytesIO(), "PNG")
    pictures.check(file.getvalue())
    [process] = pictures._idle
    # With less room, so that a picture within the limits will do.
    usual, most = resource.prlimit(process.pid, resource.RLIMIT_DATA)
    assert 0 < usual < limits.PICTURE_MEMORY_BYTES
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (150 * 1024**2, most))
    with pytest.raises(TooLarge, match="1 GiB of memory"):
        pictures.cleaned(file.getvalue())
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (usual, most))
    assert pictures.cleaned(file.getvalue())


@pytest.mark.parametrize("format", ["AVIF", "HEIF"])
def test_a_file_that_names_only_its_container_is_read(format):
    content = painted(format=format)
    assert opened(pictures.cleaned(content[:8] + b"mif1" + content[12:])).size == (40, 20)


def test_one_campaigns_pictures_leave_turns_for_anothers():
    shares, begun = Quotas(0), []

    async def decode(campaign):
        async with shares.decoding(campaign):
            begun.append(campaign)
            await asyncio.sleep(0)

    async def crowd():
        await asyncio.gather(*map(decode, [*["busy"] * 20, "quiet"]))

    asyncio.run(crowd())
    assert begun[:2] == ["busy", "quiet"]


def test_a_decoder_that_was_killed_is_replaced():
    pictures.check(painted())
    [process] = pictures._idle
    process.kill()
    process.wait()
    assert pictures.check(painted()) == "image/png"


def test_a_vault_takes_every_format_and_names_each_picture_that_it_leaves_out(server, gm):
    files = {"a.avif": painted(format="AVIF"), "b.HEIC": painted("blue", format="HEIF")}
    files |= {"odd.jpg": photo_with(exif_with((0x011A, 2, 3, b"72"), SIDEWAYS), "JPEG")}
    files |= {"torn.heic": files["b.HEIC"][:-20], "vast.webp": blank_webp(10_000, 10_000)}
    vault = zipped(files | {"Album.md": "![[a.avif]] ![[b.HEIC]] ![[odd.jpg]]"})
    assert server.ask(gm, "POST", "/vault?preview=true", content=vault).json()["pictures"] >= 3
    report = server.ask(gm, "POST", "/vault", content=vault).json()["outcome"]["report"]
    assert (report["pictures"], [each["path"] for each in report["left_out"]]) == (3, ["torn.heic", "vast.webp"])
    assert gm.page(gm.pages()[0].id).html.count("<img") == 3


def test_a_portrait_is_seen_with_its_character_and_outlasts_them_on_the_memorial(server, gm):
    gm.send(lurker())
    ana, face = server.invite(gm, "Ana"), upload(gm, painted(size=(2000, 1000))).id
    gm.do("set_portrait", character="gorzag", picture=face)
    assert not can_fetch(ana, face)
    gm.do("reveal", character="gorzag")
    assert ana.state().state["characters"]["gorzag"]["portrait"] == face
    assert opened(ana.picture(face, size="small")).size == (1280, 640)
    gm.do("declare_death", character="gorzag")
    gm.do("retire", characters=["gorzag"])
    gm.send(lurker())
    gm.do("set_portrait", character="gorzag", picture=(another := upload(gm, painted("blue")).id))
    assert [fallen.portrait for fallen in ana.memorial(everyone=True)] == [face]
    assert can_fetch(ana, face) and not can_fetch(ana, another)
    assert server.ask(ana, "GET", f"/audio/{face}").status_code == 404


def test_a_picture_or_a_page_reaches_those_it_is_shown_to_until_that_is_undone(server, gm):
    ana, ben, letter = server.invite(gm, "Ana"), server.invite(gm, "Ben"), upload(gm, painted())
    gm.do("show", picture=letter.id, caption="A letter", to=["Ana"])
    assert can_fetch(ana, letter.id) and not can_fetch(ben, letter.id)
    gm.do("undo")
    assert not can_fetch(ana, letter.id)
    gm.do("write_page", id="letter", title="The letter", text=letter.embed)
    gm.do("show", page="letter", to=["Ben"])
    assert can_fetch(ben, letter.id) and not can_fetch(ana, letter.id)
    assert ana.log(kind="show") == []


def test_a_vaults_pictures_keep_its_secrets_and_come_back_out(server, gm):
    colors = {"Art/Zzyxface.png": "red", "Art/Zzyxfangs.png": "green", "North/map.png": "blue", "map.png": "white"}
    files = {path: painted(color) for path, color in colors.items()}
    files |= {"photo.jpg": painted(format="JPEG"), "torn.png": b"torn"}
    files["North/Baron.md"] = "![Zzyxface.png](../Art/Zzyxface.png) %%![[Zzyxfangs.png]]%% ![[map.png|300]]"
    report = server.ask(gm, "POST", "/vault", content=zipped(files)).json()["outcome"]["report"]
    assert (report["pictures"], [each["path"] for each in report["left_out"]]) == (5, ["torn.png"])
    ids = {path: upload(gm, painted(color)).id for path, color in colors.items()}
    ana, [baron] = server.invite(gm, "Ana"), gm.pages()
    assert not any(can_fetch(ana, id) for id in ids.values())
    gm.do("reveal_page", page=baron.id)
    gm.do("open_page", page=baron.id)
    assert "Zzyx" not in f"{ana.page(baron.id)} {vault_of(server, ana)}"
    ana.do("write_page", title="Guesses", text="![[Zzyxfangs.png]] ![[Art/Zzyxfangs.png]]")
    ana.do("write_page", id=baron.id, title="Baron", text=f"{ana.page(baron.id).text} ![[Zzyxfangs.png]] Hm.")
    assert [path for path, id in ids.items() if can_fetch(ana, id)] == ["Art/Zzyxface.png", "North/map.png"]
    hers, his = vault_of(server, ana), vault_of(server, gm)
    assert ana.page(baron.id).html.count("<img") == 2
    assert {name for name in hers if name.endswith(".png")} == {
        f"{ids[path]}.png" for path in ("Art/Zzyxface.png", "North/map.png")
    }
    assert his.keys() >= {*colors, "photo.jpg"}
    again = server.ask(gm, "POST", "/vault", content=zipped(his)).json()
    assert [event["type"] for event in again["events"]] == ["vault_imported"]


def test_forks_and_exports_carry_pictures(server, gm, tmp_path):
    gm.send(hero())
    face, view, _unused = (upload(gm, painted(color)) for color in ("red", "green", "blue"))
    gm.do("set_portrait", character="mira", picture=face.id)
    gm.do("write_page", title="The ford", text=view.embed)
    gm.export(file := tmp_path / "export.zip")
    carried = {name for name in ZipFile(file).namelist() if name.startswith("pictures/")}
    assert carried == {f"pictures/{each.id}.png" for each in (face, view)}
    imported = server.request("POST", "/api/imports", OWNER_TOKEN, content=file.read_bytes()).json()
    forked = server.ask(gm, "POST", "/forks", json={"name": "Another road"}).json()
    for copy in (imported, forked):
        for each in (face, view):
            reply = server.request("GET", f"/api/campaigns/{copy['id']}/pictures/{each.id}", OWNER_TOKEN)
            assert reply.content == gm.picture(each.id)


@pytest.mark.parametrize(
    "embed", ["![[{}]]", "![[Art/{}|200]]", "![it](Art/{})", "![it](<{}>)", "[![it]({})](https://a.b)"]
)
def test_a_picture_in_any_kind_of_secret_is_in_no_players_view(table, embed):
    secrets = ["%%{}%%", "<!-- {} -->", "> [!secret]\n> {}", "%% never closed {}", "---\ncover: {}\n---\n"]
    notes = {f"Note {number}.md": secret.format(embed.format("fangs.png")) for number, secret in enumerate(secrets)}
    notes |= {"Open.md": embed.format("face.png") + "\n\n![[Lair]]\n", "Lair.md": embed.format("fangs.png")}
    import_notes(table, notes | {"Art/face.png": painted("red"), "Art/fangs.png": painted("blue")})
    for each in reading(table, lambda reader: reader.pages):
        if each.name != "Lair":
            table.do("reveal_page", page=each.id)
    everything, seen = (reading(chair, lambda reader: set(embedded(reader))) for chair in (table, table.display))
    [fangs] = everything - seen
    known = str(all_of_the_world(table.display))
    assert len(seen) == 1 and fangs[:32] not in known and "fangs" not in known and "face" not in known


def test_the_terminal_gives_portraits_and_shows_and_a_backup_carries_the_pictures(home, laptop, tmp_path):
    (file := tmp_path / "mira.jpg").write_bytes(painted(format="JPEG"))
    home.campaign("new", "The Orc Road")
    home.campaign("do", "create_character", "Mira", "12", "party=yes")
    assert "Mira has a new portrait." in home.campaign("portrait", "mira", file)
    assert "A picture is shown: Her face." in home.campaign("show", file, "--caption", "Her face")
    laptop.restore(home.back_up())
    laptop.campaign("verify")
    laptop.campaign("book", tmp_path / "book.html")
    assert 'src="data:image/jpeg' in (tmp_path / "book.html").read_text("utf-8")


def test_each_reduced_picture_has_an_etag_of_its_own(server, gm):
    red, blue = (f"/pictures/{upload(gm, painted(color)).id}?size=thumbnail" for color in ("red", "blue"))
    held = {"If-None-Match": server.ask(gm, "GET", red).headers["ETag"]}
    assert [server.ask(gm, "GET", path, headers=held).status_code for path in (red, blue)] == [304, 200]
