"""The largest inputs that are accepted. Each is far above real use; docs/formats.md lists them."""

MEGABYTE = 1_000_000

MAX_PHOTO_PIXELS = 250_000_000
MAX_PHOTO_BYTES = 1_000 * MEGABYTE
MAX_BOXES_PER_PHOTO = 50_000
MAX_CLASSES = 10_000
MAX_CLASS_LIST_BYTES = 1 * MEGABYTE
MAX_LABEL_FILE_BYTES = 20 * MEGABYTE
# A parsed tag takes some hundred bytes, so a file's size alone would not bound the memory.
MAX_XML_TAGS = 1_500_000
# One COCO or CreateML file that holds the labels of many photos.
MAX_COLLECTION_BYTES = 500 * MEGABYTE
MAX_MODEL_BYTES = 2_000 * MEGABYTE
MAX_NETWORK_SIDE = 8_192
