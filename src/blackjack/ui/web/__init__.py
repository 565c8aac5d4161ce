"""The browser table: one page, behind either a local server or Pyodide."""
