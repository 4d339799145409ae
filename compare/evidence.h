/* compare/evidence.h: the rules that keep a comparison from passing on too little evidence. */
#ifndef COMPARE_EVIDENCE_H
#define COMPARE_EVIDENCE_H
#include "compare/pairing.h"

/* `out` has its figures and their verdict, which a value that is not finite, a short result, a hole in time or a
 * missing body makes worse. */
mb_status evidence_weigh(const result_pairing *pairing, const pairing_progress *progress, comparison *out, diag *d);
#endif
