import pandas as pd
import pytest

from semlens.datasets.user_files import Layout, corrected_layout, read_frame, to_user_file
from semlens.errors import InputError
from tests.datasets.user_files.reading import opened, table_of

ROWS = (
    "Owls should hunt.,Owls ought to hunt.,1,ought,Kept\n"
    "Owls should hunt.,Owls might hunt.,1,weaker,changed\n"
    "Owls should hunt.,Owls may hunt.,1,weaker,changed\n"
    "Bats should fly.,Bats might fly.,2,weaker,changed\n"
)
READ = [("1", "ought", "kept"), *[("1", "weaker", "changed")] * 2, ("2", "weaker", "changed")]


def contrasts(file):
    return [(pair.group, pair.contrast, pair.meaning) for pair in file.dataset.pairs]


def named(header, **columns):
    table = table_of(f"{header}\n{ROWS}")
    return to_user_file(table, corrected_layout(table, Layout(**columns)))


def test_the_three_columns_make_sets_and_remain_slices():
    file = named("s1,s2,set,variant,meaning")
    assert (contrasts(file), file.warnings) == (READ, ())
    first = file.dataset.pairs[0]
    assert (first.slices, first.gold) == (("set: 1", "variant: ought", "meaning: kept"), None)


def test_other_names_can_be_given():
    file = named("s1,s2,batch,edit,sense", set="batch", variant="edit", meaning="sense")
    assert (contrasts(file), file.dataset.about.scale) == (READ, None)
    assert contrasts(named("s1,s2,set,variant,sense", meaning="sense")) == READ


def test_without_a_column_for_it_a_set_shares_its_first_sentence():
    file = named("s1,s2,n,variant,meaning")
    assert [pair.group for pair in file.dataset.pairs] == ["set 1"] * 3 + ["set 2"]


def test_a_column_named_set_is_not_enough():
    assert contrasts(opened(table_of("s1,s2,set\nx,y,train\nx,y,test\n"))) == [("", "", "")] * 2
    with pytest.raises(InputError, match="name it with --meaning-column"):
        named("s1,s2,batch,edit,sense", set="batch")


def test_another_meaning_is_reported():
    file = opened(table_of(f"s1,s2,set,variant,meaning\n{ROWS}x,y,2,odd,maybe\n"))
    assert contrasts(file)[-1] == ("2", "", "")
    assert "line 6: the meaning 'maybe' is neither kept nor changed" in file.warnings[0]


def test_a_data_frame_goes_the_same_way():
    columns = ["sentence_a", "sentence_b", "set", "variant", "meaning"]
    frame = pd.DataFrame([line.split(",") for line in ROWS.splitlines()], columns=columns)
    assert contrasts(read_frame(frame)) == READ
