"""What tables of answers call things, as data. Case, accents, spaces and punctuation do not matter here."""

POINTS_WORDS = "points, marks, pts, Punkte, puntos, punti, pontos, punten"
POINTS_GIVEN = "points given, points awarded, points earned, marks awarded, score"
TOTALS = f"""total, sum, total points, total marks, total score, Summe, Gesamt, Gesamtpunktzahl, totale, totaal,
    somme, suma, {POINTS_GIVEN}, {POINTS_WORDS}"""

# For each role, its headings; an earlier one wins over a later one.
HEADINGS = {
    "time": """last modified (submission), Zuletzt geändert (Abgabe), dernière modification (travail remis),
        última modificación (entrega), ultima modifica (consegna), última modificação (envio),
        laatst gewijzigd (inzending),
        completion time, Fertigstellungszeit, heure de fin, hora de finalización, ora di completamento,
        hora de conclusão, tijd van voltooien, slutförandetid, godzina ukończenia,
        timestamp, Zeitstempel, horodateur, horodatage, marca temporal, marca de tiempo,
        informazioni cronologiche, carimbo de data/hora, tijdstempel, tidsstämpel, tidsstempel, tidsmerke,
        aikaleima, sygnatura czasowa, časová značka, időbélyeg, χρονική σήμανση, отметка времени,
        completed, Beendet, Abgeschlossen, terminé, terminé le, finalizado, completato, concluído, completo,
        voltooid, beëindigd, finished, end time,
        submitted, submitted at, submitted on, submission time, submission date, time submitted,
        date submitted, received, Abgabezeit, abgegeben, eingereicht, soumis, enviado, entregado, inviato,
        date and time, date time, time, Zeit, Uhrzeit, heure, hora, ora, tijd""",
    "date": "date, Datum, fecha, data",
    "edited": """last modified time, Zeitpunkt der letzten Änderung, heure de la dernière modification,
        hora de la última modificación, ora ultima modifica, hora da última modificação,
        tijd van laatste wijziging""",
    "version": """version, exam version, test version, sheet version, version letter, your version,
        which version do you have, variant, Variante, Fassung, sujet, versione, versão, versie, wersja""",
    "item": "item, item name, item id, ítem",
    "label": "label",
    "problem": """question, question id, question number, question no, problem, problem number, exercise,
        task, q, Aufgabe, Frage, exercice, problème, pregunta, ejercicio, problema, domanda, esercizio,
        questão, pergunta, vraag, opgave, pytanie, zadanie, fråga, uppgift""",
    "part": "part, step, subquestion, Teil, Teilaufgabe, partie, parte, apartado, deel, onderdeel",
    "answer": """answer, student answer, your answer, response, student response, answers, responses, Antwort,
        réponse, respuesta, risposta, resposta, antwoord, odpowiedź, svar, vastaus, ответ,
        value, Wert, valeur, valor, valore""",
    "points": f"{POINTS_GIVEN}, {POINTS_WORDS}",
    "max_points": "max points, maximum points, max marks, max score, max, maximum, out of, points possible",
    "verdict": "verdict",
    "comment": "comment, comments, Kommentar, commentaire, comentario, commento, opmerking",
    "marker": "marked by, marker, graded by, grader",
    "status": "status, state, statut, état, estado, stato, situação",
    "online_text": """online text, Texteingabe online, texte en ligne, texto en línea, testo online,
        texto online, online tekst""",
}

# Columns of a wide table that hold no answer, whichever program wrote it.
NOT_ANSWERS = """start time, Startzeit, heure de début, hora de inicio, ora di inizio, begintijd, starttid,
    godzina rozpoczęcia, started, started on, Begonnen, Begonnen am, commencé, commencé le, comenzado,
    comenzado el, iniciado, iniciado em, iniziato, gestart, gestart op,
    duration, time taken, Dauer, Verbrauchte Zeit, durée, temps utilisé, duración, tiempo requerido, durata,
    tempo impiegato, duração, tempo utilizado, duur, gebruikte tijd,
    attempt, Versuch, tentative, intento, tentativo, tentativa, poging,
    total score, total points, Gesamtpunktzahl, Punktzahl, score total, total des points, puntuación,
    puntuación total, total de puntos, punteggio, punteggio totale, totale punti, pontuação, pontuação total,
    total de pontos, totale score, totaal aantal punten,
    quiz feedback, Quizfeedback, commentaires du questionnaire, comentarios del cuestionario,
    feedback del quiz, comentários do teste, feedback van de toets, grade posted time,
    institution, department, Abteilung, département, departamento, institución, istituzione, dipartimento,
    root account, section id, section sis id, integration id, n correct, n incorrect"""

# What a quiz adds to each question, as "Question [Score]" or as "Points - Question".
QUESTION_EXTRAS = """score, points, feedback, Punktzahl, Punkte, note, commentaires, commentaire, puntuación,
    puntos, comentarios, punteggio, punti, pontuação, pontos, punten"""

# Moodle's quiz report numbers these.
RESPONSE = "response, Antwort, réponse, respuesta, risposta, resposta, antwoord, odpowiedź, svar"
BESIDE_RESPONSE = """question, Frage, pregunta, domanda, questão, pergunta, vraag, pytanie, fråga,
    right answer, richtige Antwort, réponse correcte, bonne réponse, respuesta correcta, risposta corretta,
    risposta esatta, resposta correta, resposta certa, juiste antwoord, juist antwoord, poprawna odpowiedź"""
GRADE = "grade, Bewertung, note, calificación, valutazione, avaliar, nota, avaliação, cijfer, ocena, betyg"

WORKSHEET = """grade can be changed, Bewertung kann geändert werden, la note peut être modifiée,
    la calificación puede ser cambiada, la valutazione può essere modificata, nota pode ser alterada,
    cijfer kan gewijzigd worden, last modified (submission), Zuletzt geändert (Abgabe),
    dernière modification (travail remis), última modificación (entrega), ultima modifica (consegna),
    última modificação (envio), laatst gewijzigd (inzending)"""
GROUP = "group, Gruppe, groupe, grupo, gruppo, groep"
LATE = "late, spät, verspätet, retard, tarde, retraso, después, ritardo, atrasado, atraso, laat"
DRAFT = "draft, Entwurf, brouillon, borrador, bozza, rascunho, kladwerk"

# How a typed line may begin before a problem's number.
PROBLEM_WORDS = (
    "q, question, problem, exercise, aufgabe, frage, exercice, pregunta, ejercicio, domanda, vraag"
)

MONTHS = (
    "january januar jänner janvier enero gennaio janeiro januari stycznia tammikuuta января",
    "february februar février febrero febbraio fevereiro februari lutego helmikuuta февраля",
    "march märz mrz mars marzo março maart mrt marts marca maaliskuuta марта",
    "april avril abril aprile kwietnia huhtikuuta апреля",
    "may mai mayo maggio maio mei maj maja toukokuuta мая",
    "june juni juin junio giugno junho czerwca kesäkuuta июня",
    "july juli juillet julio luglio julho lipca heinäkuuta июля",
    "august août agosto augustus augusti sierpnia elokuuta августа",
    "september septembre septiembre settembre setembro września syyskuuta сентября",
    "october oktober octobre octubre ottobre outubro października lokakuuta октября",
    "november novembre noviembre novembro listopada marraskuuta ноября",
    "december dezember décembre diciembre dicembre dezembro desember grudnia joulukuuta декабря",
)
MORNING = "am, vorm, πμ, 上午, 午前, 오전"
AFTERNOON = "pm, nachm, μμ, 下午, 午後, 오후"
TIME_FILLERS = (
    "t, at, of, st, nd, rd, th, er, um, Uhr, à, de, del, las, alle, ore, às, om, kl, klo, r, г, 年, 月, 日"
)

# Hours east of UTC. A name that several zones share has its commonest meaning, if it has one.
ZONES = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEZ": 0, "WEST": 1, "BST": 1,
    "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2, "EET": 2, "OEZ": 2, "EEST": 3, "OESZ": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
# What such a name means instead, in a course that is so many hours east of UTC.
OTHER_ZONES = {"CST": (8,), "PST": (8,), "BST": (6,), "IST": (5.5,)}
