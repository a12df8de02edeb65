import pyengine as pe


def test_a_button_shows_its_state(world, look):
    style = {"color": "red", "background": "blue", "focus_color": "white", "focus_background": "lime"}
    first, second = (world.spawn(pe.Transform(x, 10), pe.Button("H", **style))[pe.Button] for x in (10, 30))

    def colors():
        rows = look(40, 20).rows
        return [{letter for row in rows for letter in row[x : x + 20]} - {"."} for x in (0, 20)]

    assert colors() == [{"W", "G"}, {"R", "B"}]
    second.focus()
    first.enabled = False
    assert colors() == [{"?"}, {"W", "G"}]


def test_a_labels_background_surrounds_its_text_at_any_alignment(world, look):
    label = pe.Label("Hi", background="blue", padding=2, align="left", valign="top")
    world.spawn(pe.Transform(5, 4), label)
    left, top, right, bottom = label.measure()
    assert look(30, 20).box == (3 + left, 2 + top, 7 + right, 6 + bottom)
