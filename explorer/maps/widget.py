"""The map as a notebook widget. Importing this module needs the notebook extra."""

from explorer.errors import MissingExtra
from explorer.maps import assets

try:
    import anywidget
    import traitlets
except ImportError as error:
    raise MissingExtra("Showing a map in a notebook", "notebook") from error


class MapWidget(anywidget.AnyWidget):
    """`data` is what `portable_data` gives. The browser keeps `lassoed` up to date, as places in the scene."""

    _esm = f"{assets.script(assets.STATIC / 'widget.js')}export default entry;\n"
    styles = traitlets.Unicode(assets.styles()).tag(sync=True)
    data = traitlets.Unicode().tag(sync=True)
    lassoed = traitlets.List(traitlets.Int()).tag(sync=True)
