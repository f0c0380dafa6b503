"""Moves a photo and its label file to the system's trash. Nothing is ever deleted for good."""

from floragui.core.errors import FloraError
from floragui.project.editing.editor import Editor


def discard_photo(editor: Editor, key: str) -> None:
    from send2trash import send2trash

    project = editor.project
    project.require_writable()
    editor.save()
    label_file = project.label_file(key)
    try:
        send2trash(project.photo_file(key))
    except OSError as error:
        raise FloraError(f"{key} was left where it is, as it could not go to the trash: {error}") from error
    editor.forget(key)
    try:
        if label_file:
            send2trash(label_file)
    except OSError as error:
        raise FloraError(
            f"The photo is in the trash, but its label file is still in place: {error}"
        ) from error
