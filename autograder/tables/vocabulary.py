"""What tables of students call things, as data. Case, accents, spaces and punctuation do not matter here."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# For each role, its headings in groups: one from an earlier group wins over one from a later group.
HEADINGS = {
    "id": (
        """student id, student id number, student id no, student number, student no, student nr, student num,
        student code, sid, sis id, sis user id, org defined id, id number, id no, university id, campus id,
        institution id, institutional id, school id, banner id, emplid, uin, puid, perm number,
        matriculation number, matriculation no, matric number, matric no, registration number,
        registration no, reg no, roll number, roll no, enrolment number, enrollment number,
        Matrikelnummer, Matrikelnr, Matrikel, Matr.-Nr., Mat.-Nr., Mtknr, ID-Nummer, Studierendennummer,
        Studierenden-ID, Studentennummer, Studenten-ID, Legi-Nr., Legi-Nummer,
        numéro étudiant, numéro d'étudiant, numéro de l'étudiant, n° étudiant, no étudiant, n° d'étudiant,
        no d'étudiant, num étudiant, code étudiant, id étudiant, identifiant étudiant, matricule,
        numéro de matricule, numéro d'identification, code permanent,
        matrícula, número de matrícula, nº de matrícula, n° de matrícula, número de estudiante,
        nº de estudiante, número de alumno, nº de alumno, número de ID, número de identificación,
        id de estudiante, id del estudiante, id de alumno, código de estudiante, NIA, NIU, legajo,
        matricola, numero di matricola, numero matricola, n. matricola, codice identificativo, id studente,
        número de aluno, número do aluno, nº de aluno, nº aluno, número de estudante, número de identificação,
        studentnummer, studienummer, opiskelijanumero, numer albumu, nr albumu, numer indeksu, nr indeksu,
        numer ID, UČO, osobní číslo, Neptun kód, αριθμός μητρώου, номер студента""",
        """id, identifiant, identificador, identificación, código, DNI, INE, personnummer, candidate number,
        person id""",
    ),
    "lms_id": ("lms id, canvas id, canvas user id, moodle id",),
    "login": (
        """login, login id, login name, sis login id, username, netid, Benutzername, Anmeldename,
        Benutzerkennung, Kennung, nom d'utilisateur, nombre de usuario, usuario, nome utente,
        nome de usuário, nome de utilizador, gebruikersnaam, användarnamn, brugernavn, brukernavn,
        käyttäjätunnus, nazwa użytkownika, логин""",
        "user id, user, uid",
    ),
    "email": (
        """email, email address, email id, mail, student email, student email address, university email,
        campus email, school email, institutional email, E-Mail-Adresse, Mailadresse, courriel,
        adresse de courriel, adresse courriel, adresse e-mail, adresse mail, adresse électronique, mél,
        correo, correo electrónico, dirección de correo, dirección de correo electrónico,
        correo institucional, indirizzo email, posta elettronica, endereço de email, correio eletrónico,
        e-mailadres, e-post, e-postadress, e-postadresse, sähköposti, sähköpostiosoite, adres e-mail,
        e-mailová adresa, адрес электронной почты, электронная почта""",
        "primary email, preferred email, personal email",
    ),
    "name": (
        """name, full name, student name, student full name, name of student, last name first name,
        surname first name, first and last name, vollständiger Name, Name Vorname, Nachname Vorname,
        Vor- und Nachname, nom, nom complet, nom prénom, nom et prénom, prénom nom, nom de l'étudiant,
        nombre, nombre completo, nombre y apellidos, apellidos y nombre, apellidos y nombres,
        apellidos nombre, nome, nome completo, nome e cognome, cognome e nome, nominativo, nome do aluno,
        naam, volledige naam, namn, navn, nimi, imię i nazwisko, nazwisko i imię, név, ονοματεπώνυμο, ФИО""",
        "display name, sortable name, legal name, preferred name",
    ),
    "first_name": (
        """first name, first names, first, fname, given name, given names, forename, forenames,
        student first name, Vorname, Vornamen, prénom, prénoms, nombres, nome próprio, primeiro nome,
        voornaam, roepnaam, förnamn, fornavn, etunimi, imię, imiona, jméno, křestní jméno, keresztnév,
        prenume, όνομα, имя""",
        "legal first name, preferred first name",
    ),
    "last_name": (
        """last name, last, lname, surname, family name, student last name, student surname, Nachname,
        Familienname, nom de famille, apellido, apellidos, primer apellido, apellido 1, apellido paterno,
        cognome, sobrenome, apelido, achternaam, efternamn, efternavn, etternavn, sukunimi, nazwisko,
        příjmení, vezetéknév, επώνυμο, фамилия""",
        "legal last name",
    ),
    "before_last_name": ("tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels",),
    "after_last_name": ("segundo apellido, apellido 2, apellido materno",),
    "any": ("student, Studierende, étudiant, estudiante, alumno, studente, aluno, estudante",),
    "section": (
        "section, sections, section name, class section, course section, sección, sezione, turma",
        "group, groups, Gruppe, Gruppen, groupe, groupes, grupo, grupos, gruppo, gruppi, groep, groepen",
    ),
    "role": ("role, roles, course role, Rolle, Rollen, rol, ruolo, ruoli, papel, rola",),
    "status": (
        "enrollment status, enrolment status, registration status",
        "status, statut, estado, stato, situação",
    ),
    "available": ("availability, available, active, enrolled, Verfügbarkeit, disponibilité, disponibilidad",),
    "suspended": ("suspended, dropped, withdrawn, gesperrt, suspendu, suspendido, sospeso",),
}

# The words that make a heading a form's question: "What is your student ID?"
QUESTION_WORDS = "what, is, your, please, enter"

INACTIVE = """dropped, drop, withdrawn, withdrew, inactive, suspended, cancelled, canceled, unenrolled,
    not enrolled, deleted, abgemeldet, exmatrikuliert, storniert, inaktiv, désinscrit, inactif, abandon,
    baja, inactivo, ritirato, inativo, uitgeschreven"""
YES = "yes, y, true, 1, ja, oui, sí, sim, tak"
NO = "no, n, false, 0, nein, non, não, nee, nej, nie, unavailable"
NO_IDENTIFIER = "-, –, —, ?, n/a, #n/a, n.a., none, null, nan, tbd, tba, pending, unknown, anonymous"
NAME_SUFFIXES = "Jr, Sr, II, III, IV, PhD"


@dataclass(frozen=True)
class Layout:
    name: str
    marks: str
    """The headings by which it is known."""
    roles: Mapping[str, str | None] = field(default_factory=dict)
    """Headings that mean something else here than in `HEADINGS`; None for a column to ignore."""
    leading: bool = False
    """Whether the marks must be the first columns, in their order."""


_CANVAS_ROLES = {"student": "name", "id": "lms_id"}

# The first that fits is taken.
LAYOUTS = (
    Layout("Canvas gradebook", "sis login id", _CANVAS_ROLES),
    Layout("Canvas gradebook", "sis user id", _CANVAS_ROLES),
    Layout("Canvas student analysis", "id, sis id", _CANVAS_ROLES),
    Layout("Canvas student analysis", "id, section id, submitted", _CANVAS_ROLES),
    Layout("Microsoft Forms", "start time, completion time", {"id": None}),
    Layout("Microsoft Forms", "Startzeit, Fertigstellungszeit", {"id": None}),
    Layout("Microsoft Forms", "heure de début, heure de fin", {"id": None}),
    Layout("Microsoft Forms", "hora de inicio, hora de finalización", {"id": None}),
    Layout("Microsoft Forms", "ora di inizio, ora di completamento", {"id": None}),
    Layout("Microsoft Forms", "hora de início, hora de conclusão", {"id": None}),
    Layout("Microsoft Forms", "begintijd, tijd van voltooien", {"id": None}),
    Layout("Microsoft Forms", "starttid, slutförandetid", {"id": None}),
    Layout("Microsoft Forms", "godzina rozpoczęcia, godzina ukończenia", {"id": None}),
    Layout("Moodle grades", "last downloaded from this course"),
    Layout("Moodle grading worksheet", "identifier, grade can be changed"),
    Layout("Moodle participants", "first name, email address, groups"),
    Layout("Blackboard", "username, last access"),
    Layout("Brightspace", "end-of-line indicator"),
    Layout("Gradescope", "sid, email, role"),
    Layout("Google Classroom", "last name, first name, email address", leading=True),
    Layout("plain table", ""),
)
