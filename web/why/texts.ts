// Why something was dropped, and what to do about it.
import { computed } from "@preact/signals";
import type { Warning } from "../../src/core/base/events.js";
import { language } from "../texts/index.js";

type Reasons = Partial<Record<Warning["code"], string>>;

const en = {
  dropped:
    "Each summary is written anew within its limit, a note stays until it is merged, dropped or out of room, and quotes are chosen again.",
  lost: {
    cleared: "It was in an old tool result or argument, which was cleared to one line.",
    readable: "An agent with the recall tool can read it again.",
    shortened: "Its message was too large for the budget, and was shortened.",
    factsOff: "Its message was summarized, the summary does not hold it, and keeping values is turned off.",
    noRoom: "Its message was summarized, and the record had no room for every value. A higher Max Tokens keeps more.",
    notChosen: "Its message was summarized, and neither the summary nor a note, quote or row holds it.",
  },
  warnings: {
    model_failed: "It gave nothing that could be used. Check its name, its key and the server's log.",
    stand_in: "Until the summary model answers, the agent gets its last summary and sentences picked from the rest.",
    summary_cut: "The agent got only a part of it. Raise Max Summary Tokens, or Max Tokens.",
    invented_value:
      "The summary model may have made it up. Such a note is not kept. Read the summary, and correct it if it is wrong.",
    message_shortened: "It was larger than the room that the budget had left, so the agent saw only a part.",
    transcript_shortened: "It was too large for that model, so the summary may lack a part of it.",
    input_truncated: "It read only part of a request. Lower Max Tokens, or raise the server's window.",
    exchange_summarized: "Even shortened it was over the budget, so the agent got its summary instead.",
    message_refused: "The provider would not read it, so the summary does not cover it.",
    deleted_unread: "The summary does not cover it. To keep it, set Output Messages Key to llm_input_messages.",
    request_summarized: "The agent got its summary instead of the user's own words. Raise Max Tokens.",
    instruction_summarized: "An earlier system message or loaded tool is no longer sent whole. Raise Max Tokens.",
    call_summarized: "The result was sent as plain text, because its call is no longer in the input.",
    size_unknown: "It was given by its address, so its tokens are a guess and the input may be over the budget.",
    facts_omitted: "The record has only a share of the budget. Pin what must stay, or raise Max Tokens.",
    record_unproven: "It counts as the user's words, so its pins are not pins. Pass the state that came with it.",
    history_rewritten: "Each change costs a new summary. Have the app send the whole history, unchanged.",
  } as Reasons,
};

const es: typeof en = {
  dropped:
    "Cada resumen se escribe de nuevo dentro de su límite, una nota sigue hasta que se funde con otra, se descarta o no cabe, y las citas se vuelven a elegir.",
  lost: {
    cleared: "Estaba en un resultado o argumento antiguo de una herramienta, que se redujo a una línea.",
    readable: "Un agente con la herramienta de recuperación puede volver a leerlo.",
    shortened: "Su mensaje era demasiado grande para el límite y se acortó.",
    factsOff: "Su mensaje se resumió, el resumen no lo recoge y la opción de conservar datos está desactivada.",
    noRoom: "Su mensaje se resumió y en la memoria no cabían todos los datos. Con más Max Tokens se conservan más.",
    notChosen: "Su mensaje se resumió, y no está en el resumen ni en las notas, citas o filas.",
  },
  warnings: {
    model_failed: "No dio nada aprovechable. Revisa su nombre, su clave y el registro del servidor.",
    stand_in:
      "Hasta que el modelo de resumen responda, el agente recibe su último resumen y frases elegidas del resto.",
    summary_cut: "El agente solo recibió una parte. Sube Max Summary Tokens o Max Tokens.",
    invented_value:
      "Puede que el modelo de resumen se lo haya inventado. Una nota así no se guarda. Lee el resumen y corrígelo si está mal.",
    message_shortened: "Ocupaba más de lo que quedaba del límite, así que el agente solo vio una parte.",
    transcript_shortened: "Era demasiado grande para ese modelo, así que al resumen puede faltarle una parte.",
    input_truncated: "Solo leyó parte de una petición. Baja Max Tokens o amplía la ventana del servidor.",
    exchange_summarized: "Superaba el límite incluso acortado, así que el agente recibió su resumen.",
    message_refused: "El proveedor no quiso leerlo, así que el resumen no lo recoge.",
    deleted_unread: "El resumen no lo recoge. Para conservarlo, pon llm_input_messages en Output Messages Key.",
    request_summarized: "El agente recibió su resumen en lugar de las palabras del usuario. Sube Max Tokens.",
    instruction_summarized: "Un mensaje de sistema o una herramienta anterior ya no se envía entera. Sube Max Tokens.",
    call_summarized: "El resultado se envió como texto, porque su llamada ya no está en la entrada.",
    size_unknown:
      "Solo consta su dirección, así que sus tokens son una estimación y la entrada puede superar el límite.",
    facts_omitted: "La memoria solo dispone de una parte del límite. Fija lo que deba quedarse o sube Max Tokens.",
    record_unproven: "Cuenta como palabras del usuario, así que no fija nada. Pasa el estado que la acompañaba.",
    history_rewritten:
      "Cada cambio cuesta un resumen nuevo. Haz que la aplicación envíe todo el historial, sin cambios.",
  },
};

export const whyTexts = computed(() => ({ en, es })[language.value]);
