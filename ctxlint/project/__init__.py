"""The files of a project, and the record of which of them each answer rests on."""
