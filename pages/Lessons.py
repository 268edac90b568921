"""Short guided lessons, each with a link of its own."""

import streamlit as st

from components.classroom.lessons import LESSONS
from components.classroom.lessons.parts import GUESS
from components.html.markup import aside, show, tag
from components.shell.frame import start_page
from components.state import address

start_page("Lessons")
names = list(LESSONS)
name = address.choice("lesson", names, names[0])
links = {each: address.href("Lessons", {"lesson": each}) for each in names}
steps = (
    tag(
        "a.button",
        f"{at}. {LESSONS[each].title}",
        href=links[each],
        aria_current="step" if each == name else None,
    )
    for at, each in enumerate(names, 1)
)
st.title(LESSONS[name].title, anchor=False)
show(tag("nav.pager.steps", steps, aria_label="Lessons"))
LESSONS[name].teach(LESSONS[name].question())

if address.read(GUESS):
    later = names[names.index(name) + 1 :]
    onward = (
        (LESSONS[later[0]].title, links[later[0]])
        if later
        else ("Rate it yourself", address.href("Rate"))
    )
    again = tag("a.button", "Start this lesson again", href=links[name])
    show(tag("nav.pager", again, tag("a.button.primary", f"Next: {onward[0]} →", href=onward[1])))
aside("The lessons' sentences and graphs are model-written.")
