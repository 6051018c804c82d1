"""A word's possible lemmas and the clues to each: one definition for training and for tagging.

The letters are chosen first, by an edit at each end of the word, and then the casing.
"""

from libc.stdint cimport int64_t
from libc.string cimport memcpy

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.letters cimport (
    AS_WRITTEN, CAPITALIZED, SMALL, capital_letter, casing_of, is_lower, is_upper,
)
from hmm_pos.dictionary.lookup cimport (
    INFLECTION_SHIFT, MAX_READINGS, SIZE_AND_CASING, first_reading, lemma_casing, lemma_length,
)
from hmm_pos.lemmatize.records cimport (
    EMPTY_STRING, GROUP, HEAD, LEMMA, LONGEST, TAIL, expect, finished, fold, hash_of, label_of, level_of,
    may_have,
)

cdef enum:
    MAX_HEADS = 4
    LONGEST_HEAD = 4
    LONGEST_TAIL = 16
    MAX_PARTS = 10

cdef enum:  # how the dictionary has a word
    ABSENT, BY_LAST_PART, WHOLE

cdef enum:  # what the dictionary says of a candidate
    NO_WORD, A_FORM, A_SIBLING, A_HEADWORD  # a sibling is a form of the word's own lemma

cdef enum:  # where a choice comes from
    BY_RULE, BY_OTHER_GROUP, BY_STEM, BY_DICTIONARY

cdef Edit NO_EDIT = Edit(0, 0, 0)


cdef void prepare(LemmaRecords records, Query* query, int state, bint caseless) noexcept nogil:
    """Fill in a query that has only its word."""
    fold(&query.word, records.dotless, &query.small)
    query.records = records.find(query.small.chars, query.small.length)
    query.casing = casing_of(query.word.chars, query.word.length)
    query.state, query.caseless, query.gold_lemma, query.letters_only = state, caseless, 0, False
    query.kind, query.group = records.labels[state].kind, records.labels[state].group


cdef void spell(
    LemmaRecords records, const Query* query, Edit head, Edit tail, int casing, CodePoints* out
) noexcept nogil:
    """Write the lemma that two edits and a casing give. The edits must fit within the word."""
    cdef const CodePoints* word = &query.word if casing == AS_WRITTEN else &query.small
    cdef int kept = word.length - head.cut - tail.cut
    memcpy(out.chars, records.text + head.start, 4 * head.length)
    memcpy(out.chars + head.length, word.chars + head.cut, 4 * kept)
    memcpy(out.chars + head.length + kept, records.text + tail.start, 4 * tail.length)
    out.length = head.length + kept + tail.length
    if casing == CAPITALIZED and out.length:
        out.chars[0] = capital_letter(out.chars[0], records.dotless)


cdef inline void add_clue(LemmaCandidate* choice, uint64_t kind, uint64_t value) noexcept nogil:
    choice.clues[choice.n_clues] = <uint32_t> mix(kind, value)
    choice.n_clues += 1


cdef inline uint64_t char_at(const CodePoints* text, int at) noexcept nogil:
    return text.chars[at] + 1 if 0 <= at < text.length else 0


cdef void edit_choices(LemmaRecords records, Query* query, LemmaCandidates* out) noexcept nogil:
    """List the lemmas that edits can make of the word. The word itself is always the first."""
    cdef Edit heads[MAX_HEADS]
    cdef RecordRange span
    cdef int64_t i
    cdef int size, h, n_heads = 1, n = query.small.length
    cdef const uint32_t* chars = &query.small.chars[0]
    cdef uint64_t starts[LONGEST + 1]  # the keys of the word's beginnings, by length
    cdef uint64_t ends[LONGEST_TAIL + 1]
    cdef uint64_t key = EMPTY_STRING
    for size in range(n):
        starts[size], key = finished(key), mix(key, chars[size])
        expect(records, starts[size])
    for size in range(min(LONGEST_TAIL, n - 1) + 1):
        ends[size] = hash_of(chars + n - size, size)
        expect(records, ends[size])
    heads[0] = NO_EDIT
    for size in range(min(LONGEST_HEAD, n - 1), -1, -1):
        span = records.under(starts[size])
        for i in range(span.start, span.stop):
            if is_rule(records, i, HEAD, query) and n_heads < MAX_HEADS:
                heads[n_heads] = records.edits[records.values[i]]
                n_heads += 1
    out.count = 0
    for h in range(n_heads):
        offer(records, query, heads[h], NO_EDIT, BY_RULE, out)
    for size in range(min(LONGEST_TAIL, n - 1), -1, -1):
        span = records.under(ends[size])
        for i in range(span.start, span.stop):
            if is_rule(records, i, TAIL, query):
                for h in range(n_heads):
                    offer(records, query, heads[h], records.edits[records.values[i]], BY_RULE, out)
    for i in range(query.records.start, query.records.stop):
        if level_of(records.keys[i]) == GROUP and label_of(records.keys[i]) != query.group:
            offer(records, query, NO_EDIT, records.edits[records.values[i]], BY_OTHER_GROUP, out)
    # A known lemma may be the word's stem, unless more than an ending follows it: "crow-dfunding".
    for size in range(1, min(records.longest_ending, n - 2) + 1):
        if may_have(records, starts[n - size]):
            offer(records, query, NO_EDIT, Edit(size, 0, 0), BY_STEM, out)
    cdef bint uses_dictionary = records.dictionary is not None and not query.letters_only
    if uses_dictionary:
        offer_readings(records, query, out)
    for h in range(out.count if out.count > 1 else 0):  # a lone choice needs no clues
        add_edit_clues(records, query, &out.items[h])
        if n_heads > 1:
            add_head_clues(records, query, &out.items[h])
        if uses_dictionary:
            add_dictionary_clues(records, query, &out.items[h])


cdef void offer_readings(LemmaRecords records, Query* query, LemmaCandidates* out) noexcept nogil:
    """Offer the dictionary's lemmas of the word. The letters before a compound's last part stay."""
    cdef Readings* found = &query.readings
    records.dictionary.find_word(query.word.chars, query.word.length, found)
    cdef int i, shared, place, size = query.word.length - found.start
    cdef uint32_t lemma
    cdef Edit tail
    for i in range(out.count if found.start else 0):
        if out.items[i].forms and out.items[i].source == BY_RULE:  # "leaped" is no kind of "aped"
            found.count = found.start = 0
    out.count = min(out.count, MAX_CHOICES - MAX_READINGS)
    for i in range(found.count - 1, -1, -1):
        lemma = found.items[i].lemma
        shared = records.dictionary.shared_length(lemma, query.word.chars + found.start, size)
        tail.cut, tail.length = size - shared, lemma_length(records.dictionary, lemma) - shared
        tail.start = records.dictionary_start + records.dictionary.starts[lemma] + shared
        place = offer(records, query, NO_EDIT, tail, BY_DICTIONARY, out)
        if place >= 0:
            out.items[place].rank = 1 if &found.items[i] == first_reading(found, query.casing) else 2


cdef inline bint is_rule(LemmaRecords records, int64_t i, int level, const Query* query) noexcept nogil:
    return level_of(records.keys[i]) == level and label_of(records.keys[i]) == query.group


cdef int offer(
    LemmaRecords records, const Query* query, Edit head, Edit tail, int source, LemmaCandidates* out
) noexcept nogil:
    """Add a choice, unless it makes no sense or its lemma is there already. Returns its place, or -1."""
    cdef const CodePoints* word = &query.small
    cdef int kept = word.length - head.cut - tail.cut
    cdef int64_t i
    cdef bint may_replace_all = source == BY_OTHER_GROUP or source == BY_DICTIONARY
    if out.count == MAX_CHOICES or kept < (not may_replace_all) or kept + tail.length == 0:
        return -1
    cdef CodePoints lemma
    spell(records, query, head, tail, SMALL, &lemma)
    cdef LemmaCandidate* choice = &out.items[out.count]
    choice.head, choice.tail, choice.n_clues, choice.rank = head, tail, 0, 0
    choice.lemma = hash_of(lemma.chars, lemma.length)
    for i in range(out.count):
        if out.items[i].lemma == choice.lemma:
            return i

    # `forms` counts the other words of this group that have this lemma. `other_group` is another
    # group that has the lemma.
    cdef int forms = 0, other_group = 0, is_word = 0, label
    cdef RecordRange span = records.under(choice.lemma)
    choice.changed = head.cut or head.length or tail.cut or tail.length
    for i in range(span.start, span.stop):
        label = label_of(records.keys[i])
        if level_of(records.keys[i]) == LEMMA:
            if label == query.group or label == 0:
                forms += records.values[i] >> 24
            else:
                other_group = label
        elif level_of(records.keys[i]) == GROUP and choice.changed:
            is_word = 1
    forms = max(min(forms - (choice.lemma == query.gold_lemma), 3), 0)
    if source == BY_STEM and not forms:
        return -1
    if query.letters_only:
        forms = other_group = is_word = 0
    if records.dictionary is not None:
        choice.listed = records.dictionary.key_of(lemma.chars, lemma.length)
    choice.source, choice.forms, choice.other_group, choice.is_word = source, forms, other_group, is_word
    out.count += 1
    return out.count - 1


cdef void add_edit_clues(LemmaRecords records, const Query* query, LemmaCandidate* choice) noexcept nogil:
    cdef const CodePoints* word = &query.small
    cdef Edit other, head = choice.head, tail = choice.tail
    cdef int label, changed = choice.changed, forms = choice.forms, other_group = choice.other_group
    cdef int sharing_group = 0  # another group (plus 1) that gives the lemma to this very word
    cdef int64_t i
    cdef CodePoints lemma
    spell(records, query, head, tail, SMALL, &lemma)
    for i in range(query.records.start, query.records.stop):
        label = label_of(records.keys[i])
        if level_of(records.keys[i]) == GROUP and label != query.group:
            other = records.edits[records.values[i]]
            if not (head.cut or head.length) and other.cut == tail.cut and (
                other.start == tail.start and other.length == tail.length
            ):
                sharing_group = label + 1

    cdef uint64_t group = mix(1, query.group), state = mix(3, query.state)
    cdef uint64_t known = mix(4, 2 * (forms > 0) + (other_group > 0))
    add_clue(choice, mix(5, forms), 2 * choice.is_word + changed)
    add_clue(choice, mix(known, group), changed)
    add_clue(choice, mix(mix(7, group), other_group), forms > 0)
    add_clue(choice, mix(mix(9, group), sharing_group), changed)
    add_clue(choice, mix(10, group), min(lemma.length, 10))
    add_clue(choice, mix(11, state), tail.cut - tail.length)
    add_clue(choice, mix(mix(12, group), 2 * query.casing + query.caseless), changed)

    # Clues from the edit of the ending, alone and after the letters before it.
    cdef int stem = word.length - tail.cut
    cdef uint64_t key = tail_key(records, query, tail)
    add_clue(choice, key, known)
    cdef const int64_t* parts = records.part_starts + query.state
    for i in range(parts[0], min(parts[1], parts[0] + MAX_PARTS)):
        add_clue(choice, mix(key, 13), records.parts[i])
    for i in range(4):
        add_clue(choice, key, group)
        if i < 2:
            add_clue(choice, key, state)
        key = mix(key, char_at(word, stem - 1 - i))

    # Clues from the lemma's last letters, in this group.
    key = mix(15, group)
    for i in range(3):
        key = mix(key, char_at(&lemma, lemma.length - 1 - i))
        add_clue(choice, key, 0)


cdef void add_head_clues(LemmaRecords records, const Query* query, LemmaCandidate* choice) noexcept nogil:
    """Clues from the edit of the beginning, alone and before the letters after it."""
    cdef uint64_t key = mix(16, hash_of(records.text + choice.head.start, choice.head.length))
    cdef int i
    key = mix(key, choice.head.cut)
    add_clue(choice, key, mix(3, query.state))
    for i in range(4):
        key = mix(key, char_at(&query.small, i))
        add_clue(choice, key, 0)
        if i < 2:
            add_clue(choice, key, mix(1, query.group))


cdef inline uint64_t tail_key(LemmaRecords records, const Query* query, Edit tail) noexcept nogil:
    """A hash of the letters that an edit cuts from the word's end, and of those that it puts there."""
    cdef uint64_t cut = hash_of(query.small.chars + query.small.length - tail.cut, tail.cut)
    return mix(cut, hash_of(records.text + tail.start, tail.length))


cdef void add_dictionary_clues(LemmaRecords records, const Query* query, LemmaCandidate* choice) noexcept nogil:
    """Whether the dictionary gives the word this lemma, and whether it has the lemma as a word."""
    cdef const Readings* of_word = &query.readings
    cdef Readings found
    records.dictionary.find(choice.listed, &found)
    cdef int i, paradigm = 0, standing = A_FORM if found.count else NO_WORD
    for i in range(found.count - 1, -1, -1):
        if found.items[i].is_headword:
            standing, paradigm = A_HEADWORD, records.dictionary.paradigms[found.items[i].lemma]
        elif of_word.count and found.items[i].lemma == of_word.items[0].lemma and standing != A_HEADWORD:
            standing = A_SIBLING
    cdef int listing = ABSENT if of_word.count == 0 else BY_LAST_PART if of_word.start else WHOLE
    cdef bint is_invented = standing == NO_WORD and choice.forms == choice.other_group == 0
    if choice.rank == 1:
        add_clue(choice, IS_LISTED if listing == WHOLE else IS_LISTED_PART, 0)
    if is_invented:
        add_clue(choice, IS_INVENTED, 0)
    if choice.rank == 0 and (is_invented or choice.source == BY_STEM):
        add_clue(choice, IS_UNSUPPORTED, 0)
    if is_invented and listing == WHOLE:
        add_clue(choice, IS_INVENTED_FOR_LISTED, 0)

    cdef uint64_t group = mix(20, query.group), edit = mix(21, tail_key(records, query, choice.tail))
    cdef uint64_t evidence = 16 * listing + 4 * choice.rank + standing
    add_clue(choice, 26, standing)
    add_clue(choice, mix(27, evidence), choice.changed)
    add_clue(choice, mix(group, evidence), 4 * choice.changed + query.casing)
    add_clue(choice, mix(mix(28, query.state), evidence), choice.changed)
    add_clue(choice, mix(29, evidence), 2 * (choice.forms > 0) + (choice.other_group > 0))
    add_clue(choice, mix(edit, group), 2 * choice.rank + (standing == A_HEADWORD))
    add_clue(choice, mix(group, 64), paradigm >> INFLECTION_SHIFT)
    add_clue(choice, mix(edit, 64), paradigm >> INFLECTION_SHIFT)
    add_clue(choice, mix(mix(group, 65), query.casing), paradigm & SIZE_AND_CASING)


cdef int listed_casings(LemmaRecords records, const CodePoints* lemma) noexcept nogil:
    """A bit for each casing in which the dictionary has the lemma as a headword."""
    cdef Readings found
    cdef int i, casings = 0
    records.dictionary.find(records.dictionary.key_of(lemma.chars, lemma.length), &found)
    for i in range(found.count):
        casings |= found.items[i].is_headword << lemma_casing(records.dictionary, found.items[i].lemma)
    return casings


cdef void casing_choices(
    LemmaRecords records, const Query* query, Edit head, Edit tail, LemmaCandidates* out
) noexcept nogil:
    """List the casings of the lemma that two edits give, each with its clues."""
    cdef CodePoints lemma
    spell(records, query, head, tail, SMALL, &lemma)
    cdef uint64_t small = hash_of(lemma.chars, lemma.length)
    cdef bint is_gold_lemma = small == query.gold_lemma
    cdef RecordRange span = records.under(small)
    cdef int64_t i
    cdef int casing, count, smalls = 0, capitals = 0
    cdef int here = 0, elsewhere = 0  # a bit for each casing of the lemma in this group; in others
    for i in range(span.start, span.stop):
        if level_of(records.keys[i]) == LEMMA:
            for casing in range(3):
                count = records.values[i] >> 8 * casing & 0xFF
                if label_of(records.keys[i]) == query.group:
                    here |= (count > (is_gold_lemma and casing == query.gold_casing)) << casing
                else:
                    elsewhere |= (count > 0) << casing
    for i in range(query.word.length):
        smalls += is_lower(query.word.chars[i])
        capitals += is_upper(query.word.chars[i])
    cdef int written = query.casing
    cdef int listed = listed_casings(records, &lemma) if records.dictionary is not None else -1
    cdef uint64_t shape = mix(17, written + 4 * (smalls > 0) + 8 * (capitals > 1)), key, ending
    cdef LemmaCandidate* choice
    out.count = 0
    # An acronym keeps its capitals. The dictionary has it so or not at all, unlike a word in a heading.
    cdef bint is_acronym = written == AS_WRITTEN and here & 3 == 0 and (listed == 0 or listed >> AS_WRITTEN == 1)
    cdef int kept = query.word.length - tail.cut
    if written == AS_WRITTEN and smalls and tail.cut and kept > 1 and not (head.cut or tail.length):
        is_acronym |= is_upper(query.word.chars[kept - 1])  # a small ending shows it too, as in "APIs"
    # The word's own casing comes first, to win where nothing was learnt.
    for i in range(1 if is_acronym else 3 if written == AS_WRITTEN else 2):
        choice = &out.items[out.count]
        out.count += 1
        casing = (written + i) % (3 if written == AS_WRITTEN else 2)
        choice.head, choice.tail, choice.casing, choice.n_clues = head, tail, casing, 0
        if query.gold_lemma:  # only training compares the lemmas
            spell(records, query, head, tail, casing, &lemma)
            choice.lemma = hash_of(lemma.chars, lemma.length)
        key = mix(shape, casing)
        add_clue(choice, mix(18, query.group), casing == written)
        add_clue(choice, mix(19, casing), here)
        add_clue(choice, mix(key, 3), query.state)
        add_clue(choice, mix(key, 4 + query.caseless), query.group)
        add_clue(choice, mix(mix(key, 7), query.group), 8 * here + elsewhere)
        add_clue(choice, mix(mix(key, 8), query.group), min(query.word.length, 6))
        if listed >= 0:
            add_clue(choice, mix(key, 10), 8 * here + listed)
            add_clue(choice, mix(mix(key, 11), query.group), 2 * listed + query.caseless)
        ending = mix(mix(key, 9), query.group)
        for count in range(3):
            ending = mix(ending, char_at(&query.small, query.small.length - 1 - count))
            add_clue(choice, ending, 0)
