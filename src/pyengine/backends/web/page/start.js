// Says why the game cannot start, if it cannot. Not a module: those do not load from a file, or in an old browser.

(function () {
  function refuse(heading, details) {
    document.title = document.getElementById("heading").textContent = heading;
    document.getElementById("details").textContent = details;
    document.getElementById("details").hidden = false;
    document.getElementById("progress").hidden = true;
  }

  if (location.protocol === "file:") {
    refuse(
      "This game needs a web server",
      "A browser does not run it from a file. In its folder, run\n\n    python3 -m http.server --bind 127.0.0.1\n\n" +
        "and open the address that it prints."
    );
  } else if (typeof WebAssembly !== "object" || !WebAssembly.Suspending) {
    refuse(
      "This game needs a newer browser",
      "It plays in Chrome or Edge 137, Firefox 153, Safari 27, or later.\n" +
        "This browser lacks WebAssembly's JavaScript Promise Integration."
    );
  } else {
    import("./main.js").catch(function (error) {
      refuse("The game could not be loaded", String(error));
    });
  }
})();
