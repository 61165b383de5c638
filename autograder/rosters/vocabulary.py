"""The words of a roster's rows that are not students. Case, accents and punctuation do not matter here."""

STAFF = """instructor, teacher, non-editing teacher, editingteacher, TA, teaching assistant, reader, grader,
    tutor, professor, lecturer, staff, designer, course builder, observer, manager, administrator,
    Dozent, Dozentin, Dozent/in, Trainer, Trainer/in, Tutor/in, Lehrende, enseignant, enseignante, tuteur,
    profesor, profesora, docente, docent"""

# A row that names nobody in other words than these is a row of points, a total or a footer.
NOTE_WORDS = """points, possible, date, total, totals, grand, count, sum, class, average, mean, median,
    maximum, number, of, students, enrolled, enrollment, enrolment, records, rows, page, end, report,
    list, roster, printed, generated, exported, on, confidential,
    Punkte, mögliche, Datum, Summe, gesamt, Anzahl, Studierende, Teilnehmer, Seite, von, Stand,
    Durchschnitt, Mittelwert, possibles, moyenne, effectif, étudiants,
    puntos, posibles, fecha, promedio, alumnos, estudiantes, de, punti, data, totale, studenti,
    pontos, alunos, punten, totaal, aantal, studenten, razem"""
