"""Actions, key bindings and the mouse. A back end feeds them; nothing here knows a device."""
