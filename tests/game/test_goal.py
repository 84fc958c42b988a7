def test_a_complication_is_secret_until_it_is_sprung(table):
    table.do("add_goal", id="bell", title="Raise the bell")
    table.do("plan_complication", id="tide", goal="bell", text="The abbot bribed the pilot.")
    assert table.display.state()["goals"] == {"bell": {"title": "Raise the bell", "status": "open"}}
    assert not table.display.knows("abbot")
    table.do("spring_complication", complication="tide", text="The pilot is gone.")
    assert table.display.log()[-1].text == "A complication for “Raise the bell”: The pilot is gone."
    assert table.state()["complications"] == {} and not table.display.knows("abbot")


def test_a_goal_is_settled_and_its_plans_outlast_it(table):
    table.do("add_goal", id="bell", title="Raise the bell")
    table.do("plan_complication", id="tide", goal="bell", text="A storm.")
    table.do("settle_goal", goal="bell", status="won")
    table.is_refused("refused", "settle_goal", goal="bell", status="won")
    table.do("remove_goal", goal="bell")
    assert table.state()["complications"] == {"tide": {"text": "A storm."}}
    assert table.do("drop_complication", complication="tide").secret
