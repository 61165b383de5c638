"""One student's message."""

from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid, parseaddr
from hashlib import sha256

from autograder.delivery.addresses import is_address
from autograder.delivery.contents import Files
from autograder.errors import AutograderError

_TYPES = {"pdf": "application/pdf", "html": "text/html", "csv": "text/csv"}
_POLICY = SMTP.clone(cte_type="7bit")  # Any server takes that.


@dataclass(frozen=True)
class Letter:
    sender: Address
    address: str
    subject: str
    text: str
    files: Files

    def message(self) -> EmailMessage:
        """The student's name stays out of the headers, where a roster's text could pass for an address."""
        message = EmailMessage(_POLICY)
        message["From"], message["To"], message["Subject"] = (
            self.sender,
            self.address,
            _one_line(self.subject),
        )
        message["Date"], message["Message-ID"] = (
            formatdate(localtime=True),
            make_msgid(domain=self.sender.domain),
        )
        message["Auto-Submitted"] = "auto-generated"  # Asks for no out-of-office replies.
        message.set_content(self.text)
        for name, content in self.files:
            message.add_attachment(content, *_TYPES[name.rpartition(".")[2]].split("/"), filename=name)
        return message

    def parts(self) -> list[str]:
        """All that the student would get, in short."""
        files = (f"{name} {sha256(content).hexdigest()}" for name, content in self.files)
        return [str(self.sender), self.address, self.subject, self.text, *files]

    def __str__(self) -> str:
        head = [f"From: {self.sender}", f"To: {self.address}", f"Subject: {_one_line(self.subject)}"]
        head += [f"Attached: {name} ({len(content) / 1000:,.1f} kB)" for name, content in self.files]
        return "\n".join([*head, "", self.text])


def read_sender(text: str) -> Address:
    name, address = parseaddr(text)
    if not is_address(address):
        raise AutograderError(
            f'course.toml (mail sender): {text!r} is no address. Write it as "Morgan Teague <mt@example.edu>", '
            "with quotes around a name that holds a comma."
        )
    return Address(_one_line(name), addr_spec=address)


def _one_line(text: str) -> str:
    # The library would decode =?…?=, and so bring line breaks back.
    return " ".join(text.split()).replace("=?", "= ?")
