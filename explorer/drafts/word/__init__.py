"""Word drafts: their paragraphs, their fields, and the records that citation managers keep in those."""
