from explorer.formats.xml.xml_reader import parse_xml

__all__ = ["parse_xml"]
