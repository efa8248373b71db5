// The clipboard. A browser hands it over with a paste, and otherwise only if the player agrees, after a key or a click.
takt.clipboard = () => {
  let text = "", mayRead = false;
  let pasted = false, fresh = false; // whether a paste has come since the last poll, and before it

  // copyByCommand is the old way, which also works over plain HTTP and in another site's frame.
  function copyByCommand(copied) {
    let done = false;
    const fill = (event) => {
      event.clipboardData.setData("text/plain", copied);
      event.preventDefault();
      done = true;
    };
    addEventListener("copy", fill);
    document.execCommand("copy");
    removeEventListener("copy", fill);
    return done;
  }

  async function copy(copied) {
    try {
      await navigator.clipboard.writeText(copied);
    } catch {
      if (!copyByCommand(copied)) return takt.notify("clipboard", `The browser did not let the game copy. Click to try again: ${copied.slice(0, 300)}`, () => copy(copied));
    }
    return takt.notify("clipboard", "");
  }

  async function read() {
    try {
      text = await navigator.clipboard.readText();
    } catch {
      takt.notify("clipboard", "The browser did not let the game read the clipboard. Paste into a text field instead, as with Ctrl+V.");
    }
  }

  return {
    get text() { return text; },
    allowRead() { mayRead = true; },
    take(paste) {
      text = paste.clipboardData.getData("text/plain");
      pasted = true;
    },
    poll() {
      fresh = pasted;
      pasted = false;
    },
    write(copied) {
      text = copied;
      mayRead = false;
      copy(copied);
    },
    // ask reports whether it has asked the browser for the text. If so, it calls done when that has answered.
    ask(done) {
      const asks = mayRead && !fresh && !pasted;
      mayRead = false;
      if (asks) read().then(done);
      return asks;
    },
  };
};
