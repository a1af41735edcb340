"""What all typed resources share."""

from typing import Any

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import joined
from manifest2hcl.terraform.subject import Subject
from manifest2hcl.terraform.types.base import Draft


class CommonDraft(Draft):
    replaces_by_itself = True

    def __init__(self, subject: Subject) -> None:
        super().__init__(subject)
        self.obstacles = [loss._replace(rule=rules.CANNOT_CARRY) for loss in subject.losses]

    def import_target(self) -> dict[str, Any]:
        _, _, namespace, name = self.subject.identity
        return {"id": joined(namespace, "/", name) if namespace else name}
