import io

from PIL import Image

from campaign.archive.media import identify


def painted(color="red", size=(40, 20), format="PNG", **options):
    Image.new("RGB", size, color).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def opened(content):
    return Image.open(io.BytesIO(content))


PAINTING = painted()
PICTURE = identify([PAINTING])
