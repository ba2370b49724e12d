from explorer.formats.zotero.zotero_reader import item_to_row, read_library

__all__ = ["item_to_row", "read_library"]
