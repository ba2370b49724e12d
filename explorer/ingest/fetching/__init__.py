"""The kinds of `fetch`. Each stores its batches with a checkpoint, from which a later run goes on."""
