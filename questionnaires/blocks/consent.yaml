# Use it at the top of a questionnaire:  consent: {include: consent}
consent:
  en: >-
    Your answers will be stored, and our staff will read them. You can skip any question or stop at any time.
    May we go ahead?
  es: >-
    Sus respuestas se guardarán y nuestro personal las leerá. Puede omitir cualquier pregunta o parar en cualquier
    momento. ¿Podemos continuar?
