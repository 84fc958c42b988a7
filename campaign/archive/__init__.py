"""Work on whole campaigns and their files: backup, restore, repair, export, import, fork, deletion and media."""
