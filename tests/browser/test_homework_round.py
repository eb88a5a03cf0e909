import pandas as pd
from playwright.sync_api import expect

from tests.app.homework_files import FLATS, edited


def write(visitor, label, text):
    box = visitor.page.get_by_role("textbox", name=label)
    box.fill(text)
    box.blur()
    visitor.settle()


def file(name, raw):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": raw}


def test_a_lesson_goes_from_a_teacher_to_a_student_and_back(visit):
    teacher = visit().open("/linear?data=upload&eta=0.01&epochs=10&test_fraction=0")
    teacher.upload(file("flats.csv", FLATS.encode()), "Your table").click("Export", "tab").click("Make a lesson")
    write(teacher, "Title", "<b>Flats</b>")
    teacher.click("Done").type("Learning rate", 0.3).click("Add a step")
    write(teacher, "What students should do", "Find a better step.")
    teacher.page.get_by_text("Set a goal").click()
    expect(teacher.page.get_by_text("meets this goal")).to_be_visible()
    lesson = teacher.click("Done").click("Save").download("Save the lesson's file").read_bytes()

    student = visit().open("/linear?data=upload").upload(file("l.json", lesson), "Your table")
    assert "<b>Flats</b>" in student.reload().text
    student.type("Learning rate", 0.5).click("Hand in")
    student.page.get_by_role("textbox", name="Your name").fill("=Ada")
    expect(student.click("Make the file").page.get_by_role("dialog")).to_contain_text("Goals reached: 1 of 1")
    work = student.download("Save the file").read_bytes()

    forged = {"1": {"settings": {"data": "upload", "target": "price", "solver": "closed_form"}}}
    pile = [file(f"{n}.json", edited(work, name=f"Student {n}")) for n in range(27)]
    pile += [
        file("ada.json", work),
        file("bo.json", edited(work, name="Bo", goals=forged)),
        file("cut.json", work[:99]),
    ]
    teacher.page.keyboard.press("Escape")
    teacher.upload(pile.pop(0), "Another file").upload([*pile, file("l.json", lesson)], "Drop hand-ins")
    expect(teacher.page.get_by_role("row", name="The class")).to_contain_text("28 / 29")
    assert "cut.json was not read" in teacher.settle().text
    marks = pd.read_csv(teacher.download("Marks as CSV")).set_index("Name")["Goal 1"]
    assert (marks["'=Ada"], marks["Bo"], len(marks)) == (1, 0, 29)
