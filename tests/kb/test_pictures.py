"""Pictures: which are published, where they stand, and when one has changed."""

import base64
import json
import re
import subprocess
from io import BytesIO
from pathlib import Path

import docx
import pytest
from PIL import Image, ImageDraw
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import rulekb

SETTINGS = '[[edition]]\nid = "a"\nsources = ["{}"]\n'
RULES = "## Arc\n\nA model sees ahead.\n\n![Front arc]({})\n\nIt never sees behind.\n\n## Brace\n\nIt holds.\n"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="80" height="40">{}</svg>'


def drawing(reach=200, format="PNG", **options):
    image, data = Image.new("RGB", (400, 300), "white"), BytesIO()
    ImageDraw.Draw(image).polygon([(20, 280), (reach, 20), (380, 280)], fill="green", outline="black")
    image.save(data, format, **options)
    return data.getvalue()


def exported(file):
    Path("rulekb.toml").write_text(SETTINGS.format(file))
    return {own["name"]: own["pictures"] for own in rulekb.load().export()["rules"]}


def published(run, picture):
    run("build")
    return Image.open(Path("_site") / picture["file"])


def card(name, picture=None, at=(60, 500), draw=lambda canvas: None, pages=1):
    canvas = Canvas(name)
    for page in range(pages):
        for y, title, words in ((740, "Arc", "A model sees what is ahead of it."), (400, "Brace", "A model holds.")):
            canvas.setFont("Helvetica-Bold", 14)
            canvas.drawString(60, y, title + "s" * page)
            canvas.setFont("Times-Roman", 10)
            canvas.drawString(60, y - 20, words + " It does." * page)
        if picture:
            canvas.drawImage(ImageReader(BytesIO(picture)), *at, 200, 150)
        draw(canvas)
        canvas.showPage()
    canvas.save()


def statuses(run, old, new):
    report = json.loads(run("diff", old, new, "--format", "json").stdout)
    return re.findall(r'"status": "(\w+)"', json.dumps(report))


@pytest.mark.parametrize("address", ["arc.png", "img/arc.png", "embedded"])
def test_a_picture_stands_in_its_rule_between_its_paragraphs(run, address):
    Path("img").mkdir()
    Path("img/arc.png").write_bytes(drawing())
    address = address.replace("embedded", f"data:image/png;base64,{base64.b64encode(drawing()).decode()}")
    Path("r.md").write_text(RULES.format(address))
    pictures = exported("r.md")
    assert ([own["caption"] for own in pictures["Arc"]], pictures["Brace"]) == (["Front arc"], [])
    assert published(run, pictures["Arc"][0]).size == (400, 300)
    assert re.search(r'ahead.</p><a [^>]*><img [^>]*alt="Front arc".*never', Path("_site/a/arc.html").read_text())


def test_a_page_has_icons_in_its_lines_and_captions_under_its_figures(run):
    Path("arc.png").write_bytes(drawing())
    Image.new("RGB", (20, 20), "red").save("die.png")
    figure = '<figure><img src="arc.png"><figcaption>The arc.</figcaption></figure>'
    Path("r.html").write_text(
        f'<html><h2>Arc</h2><p>Roll <img src="die.png"> to see.</p>{figure}<h2>Brace</h2><p>Hold.'
    )
    assert [own["caption"] for own in exported("r.html")["Arc"]] == [None, "The arc."]
    run("build")
    assert re.search(r'Roll ?<img class="rk-icon"[^>]*> ?to see', Path("_site/a/arc.html").read_text())


@pytest.mark.parametrize("address", ["../secret.png", "link.png", "https://example.invalid/a.png", "a.svg", "cut.png"])
def test_what_is_not_the_projects_or_is_no_plain_picture_is_not_shown(run, monkeypatch, here, address):
    Path("secret.png").write_bytes(drawing())
    Path("own").mkdir()
    monkeypatch.chdir("own")
    Path("link.png").symlink_to(here / "secret.png")
    Path("a.svg").write_text(SVG.format(f'<image href="{here}/secret.png" width="80" height="40"/>'))
    Path("cut.png").write_bytes(drawing()[:200])
    Path("r.md").write_text(RULES.format(address))
    assert exported("r.md")["Arc"] == []
    run("build")
    assert "1 picture here, not shown" in Path("_site/a/arc.html").read_text()
    assert not Path("_site/assets/pictures").exists()


def test_an_svg_is_published_as_pixels_only(run):
    Path("a.svg").write_text(SVG.format('<script>alert(1)</script><rect width="40" height="40" fill="#f00"/>'))
    Path("r.md").write_text(RULES.format("a.svg"))
    (picture,) = exported("r.md")["Arc"]
    image = published(run, picture)
    assert (image.format, image.size) == ("WEBP", (240, 120))
    assert (image.getpixel((60, 60))[1] < 20, image.getpixel((180, 60))[1] > 235) == (True, True)


@pytest.mark.parametrize("since", ["old.json", "HEAD"])
def test_another_picture_in_the_same_file_is_an_edit_since_an_export_or_a_commit(run, since):
    Path("arc.png").write_bytes(drawing())
    Path("r.md").write_text(RULES.format("arc.png"))
    exported("r.md")
    run("export", "-o", "old.json")
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.invalid commit -m a"):
        subprocess.run(["git", *command.split()], check=True, capture_output=True)
    assert "edited" not in statuses(run, "--since", since)
    Path("arc.png").write_bytes(drawing(reach=260))
    assert statuses(run, "--since", since).count("edited") == 1
    assert "another picture" in run("diff", "--since", since, "--format", "html").stdout


def test_a_plan_of_plain_boxes_is_a_picture_and_the_rows_of_a_table_are_none(here):
    def boxes(height):
        return lambda canvas: [canvas.rect(60, 500 + row * height, 200, height) for row in range(3)]

    for height, count in ((50, 1), (16, 0)):
        card("r.pdf", draw=boxes(height))
        assert len(exported("r.pdf")["Arc"]) == count


def test_icons_in_a_row_are_all_shown(run):
    Image.new("RGB", (20, 20), "red").save("die.png")
    Path("r.md").write_text("## Arc\n\nRoll ![](die.png)![](die.png) to see.\n\n## Brace\n\nIt holds.\n")
    assert len(exported("r.md")["Arc"]) == 2
    run("build")
    assert Path("_site/a/arc.html").read_text().count('<img class="rk-icon"') == 2


def test_no_metadata_and_no_cropped_part_of_a_word_picture_is_published(run):
    document = docx.Document()
    document.add_heading("Arc")
    document.add_paragraph("A model sees ahead.")
    shape = document.add_picture(BytesIO(drawing(format="JPEG", comment=b"unannounced")))
    fill = shape._inline.graphic.graphicData.pic.blipFill
    fill.insert(1, fill.makeelement(fill[0].tag.replace("blip", "srcRect"), {"r": "75000"}))
    document.save("r.docx")
    (picture,) = exported("r.docx")["Arc"]
    assert published(run, picture).size == (100, 300)
    assert b"unannounced" not in (Path("_site") / picture["file"]).read_bytes()


def test_a_pdfs_picture_is_published_as_the_page_shows_it(run):
    card("r.pdf", drawing(), draw=lambda canvas: canvas.rect(60, 500, 200, 75, fill=1))
    (picture,) = exported("r.pdf")["Arc"]
    image = published(run, picture).convert("L")
    assert image.crop((5, image.height // 2 + 5, image.width - 5, image.height - 5)).getextrema()[1] < 20


def test_a_drawing_is_a_picture_and_an_ornament_is_none(here):
    def circles(canvas):
        for radius in (20, 40, 60):
            canvas.circle(160, 600, radius)

    card("r.pdf", draw=circles)
    assert [len(own) for own in exported("r.pdf").values()] == [1, 0]
    card("r.pdf", drawing(), draw=circles, pages=3)
    assert not any(exported("r.pdf").values())


@pytest.mark.parametrize(
    ("picture", "at", "status"),
    [
        (drawing(format="JPEG", quality=70), (60, 500), "unchanged"),
        (drawing(), (90, 470), "unchanged"),
        (drawing(reach=215), (60, 500), "edited"),
    ],
    ids=["encoded anew", "moved", "redrawn"],
)
def test_only_a_picture_that_looks_different_has_changed(run, picture, at, status):
    card("old.pdf", drawing())
    card("new.pdf", picture, at)
    assert ("edited" in statuses(run, "old.pdf", "new.pdf")) == (status == "edited")
    run("diff", "old.pdf", "new.pdf", "--format", "html", "-o", "d.html")
    assert Path("d.html").read_text().count('<div class="rk-pair">') == (status == "edited")


def test_another_picture_at_the_same_address_is_an_edit(run):
    for folder, reach in (("old", 200), ("new", 260)):
        Path(folder).mkdir()
        Path(folder, "arc.png").write_bytes(drawing(reach))
        Path(folder, "r.md").write_text(RULES.format("arc.png"))
    assert statuses(run, "old/r.md", "new/r.md").count("edited") == 1


def test_a_projects_own_page_has_pictures(run):
    Path("arc.png").write_bytes(drawing())
    Path("r.md").write_text(RULES.format("none.png"))
    Path("guide.md").write_text("# Guide\n\nLook.\n\n![The arc](arc.png)\n")
    Path("rulekb.toml").write_text('pages = ["guide.md"]\n' + SETTINGS.format("r.md"))
    run("build")
    assert 'alt="The arc"' in Path("_site/pages/guide.html").read_text()


def test_a_report_shows_the_printed_passages_and_pages_that_differ_unexplained(run):
    def report():
        run("diff", "old.pdf", "new.pdf", "--format", "html", "-o", "d.html")
        return [own in Path("d.html").read_text() for own in ("As printed", "Pages that look different")]

    card("old.pdf")
    card("new.pdf")
    assert report() == [False, False]
    card("new.pdf", draw=lambda canvas: canvas.drawString(60, 708, "It sees far."))
    assert report() == [True, False]
    card("new.pdf", draw=lambda canvas: canvas.rect(300, 500, 40, 40, fill=1))
    assert report() == [False, True]
    run("read", "new.pdf", "--format", "html", "-o", "r.html")
    assert re.search(r'<span class="name" style="left:10\.\d+%;top:1\d\.', Path("r.html").read_text())


def test_a_picture_alone_under_a_heading_is_that_headings(run):
    Path("a.png").write_bytes(drawing())
    chapters = ("# Combat\n\n## Brace\n\nIt holds.", "## Ambush\n\n![Map](a.png)", "# Missions\n\n![Table](a.png)")
    Path("r.md").write_text(
        "\n\n".join((*chapters, "## Raid\n\nIt steals.\n\n## Later\n\n## ![Icon](a.png) Siege\n\nWait."))
    )
    counts = {name: len(own) for name, own in exported("r.md").items()}
    assert counts == {"Brace": 0, "Ambush": 1, "Raid": 0, "Siege": 1}
    run("build")
    assert 'alt="Map"' in Path("_site/a/ambush.html").read_text()
    assert any('alt="Table"' in path.read_text() for path in Path("_site/a").glob("index*.html"))


@pytest.mark.parametrize(
    "label",
    ['<switch><foreignObject/><text y="20">Vent</text></switch>', '<g display="none"><text y="20">Vent</text></g>'],
)
def test_an_svg_of_a_drawing_program_is_shown_at_its_size(run, label):
    Path("a.svg").write_text(SVG.format(f'<rect width="4" height="4"/>{label}').replace('"80"', '"2in"'))
    Path("r.md").write_text(RULES.format("a.svg"))
    exported("r.md")
    run("build")
    assert 'width="192"' in Path("_site/a/arc.html").read_text()


def test_one_small_figure_of_a_label_counts_and_another_encoder_does_not(run):
    def labelled(folder, words, format, **options):
        image = Image.new("RGB", (1400, 900), "white")
        ImageDraw.Draw(image).text((400, 100), words, fill="red", font_size=16)
        Path(folder).mkdir()
        image.save(f"{folder}/arc", format, **options)
        Path(f"{folder}/r.md").write_text(RULES.format("arc"))
        return f"{folder}/r.md"

    old = labelled("a", 'Range 6"', "PNG")
    assert "edited" in statuses(run, old, labelled("b", 'Range 8"', "PNG"))
    assert "edited" not in statuses(run, old, labelled("c", 'Range 6"', "JPEG", quality=50))


def test_a_picture_whose_file_went_is_an_edit_and_a_note(run):
    Path("arc.png").write_bytes(drawing())
    Path("r.md").write_text(RULES.format("arc.png"))
    exported("r.md")
    run("export", "-o", "old.json")
    Path("arc.png").unlink()
    assert statuses(run, "--since", "old.json").count("edited") == 1
    assert 'Arc shows "arc.png", which is not found' in run("check").output


def test_a_picture_that_is_encoded_anew_and_moved_by_part_of_a_pixel_is_no_edit(run):
    card("old.pdf", drawing())
    card("new.pdf", drawing(format="JPEG"), at=(83.4, 471.9))
    assert "edited" not in statuses(run, "old.pdf", "new.pdf")
