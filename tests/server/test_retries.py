from concurrent.futures import ThreadPoolExecutor

from tests.support.cast import hero, note, wounded

ROLL = {"type": "roll", "expression": "10d1000"}


def test_a_key_is_the_same_over_http_and_the_socket_whatever_the_order_of_fields(server, gm):
    first = server.sit(gm).command("once", ROLL)["entry"]
    again = server.ask(gm, "POST", "/commands", json=dict(reversed(ROLL.items())), headers={"Idempotency-Key": "once"})
    assert again.json() == first
    assert gm.info().position == 2


def test_a_key_outside_ascii_is_the_same_over_both(server, gm):
    assert server.sit(gm).command("Íñigo’s 🎲", ROLL)["entry"]["position"] == gm.send(ROLL, key="Íñigo’s 🎲").position


def test_retries_that_race_act_once_and_are_heard_once(server, gm):
    table = server.sit(gm)
    with ThreadPoolExecutor(8) as threads:
        answers = list(threads.map(lambda _: gm.send(ROLL, key="once"), range(8)))
    assert answers == [answers[0]] * 8
    table.reach(gm.send(note()).position)
    assert table.positions() == [2, 3]


def test_a_key_for_another_command_is_invalid(server, gm):
    table = server.sit(gm)
    table.command("once", note("One."))
    assert table.command("once", note("Another."))["problem"]["code"] == "invalid"


def test_each_seat_has_its_own_keys_and_so_has_the_owner_in_each_campaign(server, gm):
    assert [seat.send(note(), key="1").position for seat in (gm, server.invite(gm, "Anna"))] == [2, 3]
    for seat in (gm, server.new_campaign()):
        path, head = f"/api/campaigns/{seat.link.campaign}/commands", seat.info().position
        server.request("POST", path, json=note(), headers={"Idempotency-Key": "1"})
        assert seat.info().position == head + 1


def test_a_refusal_is_not_remembered(server, gm):
    table = server.sit(gm)
    assert table.command("wound", wounded())["problem"]["code"] == "not_found"
    gm.send(hero())
    assert table.command("wound", wounded())["type"] == "done"


def test_a_retry_after_an_undo_gets_the_entry_as_that_seat_now_sees_it(server, gm):
    anna = server.invite(gm, "Anna")
    position = anna.send(note("I take the bell."), key="once").position
    gm.do("undo")
    again = anna.send(note("I take the bell."), key="once")
    assert (again.position, again.undone, again.events, gm.info().position) == (position, True, [], 3)


def test_keys_and_the_epoch_survive_a_kill(own_server):
    gm = own_server.new_campaign()
    before = own_server.sit(gm)
    done = before.command("once", ROLL)
    own_server.restart()
    after = own_server.sit(gm, since=1, epoch=before.epoch)
    assert (after.epoch, after.positions()) == (before.epoch, [2])
    assert after.command("once", ROLL) == done
    assert gm.info().position == 2
