"""What a game writes outlasts its page."""

COUNTER = """
    import os, shutil
    from pathlib import Path

    class Purse(pe.Component):
        coins: int = 0

    class Options(pe.Settings):
        volume: float = 1.0

    file, options = pe.user_folder("counter") / "slots/1.sav", Options.open("counter")
    world = pe.World.load(file) if file.exists() else pe.World()
    purse = world.one(Purse) if file.exists() else world.spawn(Purse())[Purse]
    files = {str(path): path.read_text() for path in Path().rglob("*.txt")}
    print("found", json.dumps([purse.coins, options.volume, files]))
    purse.coins += 1
    options.volume /= 2
    world.save(file)
    options.save()
    with open("log.txt", "a") as log:
        log.write("x")
    if purse.coins == 1:
        Path("old/inner").mkdir(parents=True)
        Path("old/inner/a.txt").write_text("a")
        Path("gone.txt").write_text("b")
    elif purse.coins == 2:
        os.rename("old", "new")
        os.remove("gone.txt")
    with pe.Game(world) as game:
        game.frame()
        print("saved")
        game.run()
"""


def test_saves_settings_and_plain_files_outlast_a_reload_and_a_new_release(play, release):
    tab = play(COUNTER, {"news.txt": "first"})
    assert tab.reports("found") == [0, 1, {"news.txt": "first"}]
    tab.hears("saved")
    tab.page.reload()
    written = {"log.txt": "x", "old/inner/a.txt": "a", "gone.txt": "b"}
    assert tab.reports("found") == [1, 0.5, {"news.txt": "first", **written}]
    tab.hears("saved")
    release(COUNTER, {"news.txt": "second"})
    tab.page.reload()
    assert tab.reports("found") == [2, 0.25, {"news.txt": "second", "log.txt": "xx", "new/inner/a.txt": "a"}]


def test_what_is_saved_just_before_the_end_is_kept(play):
    tab = play("""
        from pathlib import Path

        pe.run(lambda world: None, ticks=1)
        print("best", pe.load_data("best.dat") if Path("best.dat").exists() else 0)
        pe.save_data("best.dat", 7)
        raise RuntimeError
    """)
    tab.ending()
    with tab.page.expect_navigation():
        tab.page.click("#again")
    tab.ending()
    assert [tab.reports("best"), tab.reports("best")] == [0, 7]


def test_the_player_is_told_if_saves_cannot_be_kept(play):
    deny = "indexedDB.open = () => { throw new DOMException('denied', 'SecurityError'); }"
    tab = play(COUNTER, before=deny)
    tab.hears("saved")
    assert "will be lost with the page" in tab.page.inner_text("#warning")
