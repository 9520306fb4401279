def test_chips_show_the_thread_and_each_can_be_dropped(traveller):
    chips = traveller.window.chat.chips
    assert not chips.isVisible()
    traveller.ask("photos from Paris in 2020")
    assert list(chips.chips) == ["2020", "Paris"]
    traveller.click(chips.chips["Paris"])
    assert list(chips.chips) == ["2020"] and len(traveller.grid.ids) == 28
    traveller.click(chips.new_topic)
    assert not chips.isVisible()
    assert traveller.ask("how many photos each year?").turn.answer.question.is_new_topic
    assert not traveller.ask("and in 2020?").turn.answer.question.is_new_topic


def test_steps_that_only_pass_a_set_on_are_folded_away(traveller):
    traveller.ask("photos from Berlin or Oslo")
    turn = traveller.ask("how many?")
    assert "@" not in turn.reading.text() and "Berlin or Oslo" in turn.cards[-1].title.text()
    turn = traveller.ask("photos from Berlin or Oslo")
    assert [card.title.text() for card in turn.cards if card.isVisible()] == ["Berlin or Oslo"]
    traveller.click(turn.unfold)
    assert sum(card.isVisible() for card in turn.cards) == 3
