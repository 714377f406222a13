"""How values pass through the functions and methods of the languages themselves, by last name."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The result says nothing of the content of the input.
OPAQUE = words(
    """len bool isinstance issubclass hasattr callable type id hash any all some every includes
    has startswith endswith startsWith endsWith count index indexOf lastIndexOf find_index
    findIndex rfind exists existsSync is_file is_dir isfile isdir isArray isFile isDirectory
    test isdigit byteLength range print stat statSync getsize poll kill wait write sleep
    localeCompare match fullmatch search"""
)
# The result is the receiver, or an argument, with its structure kept.
SAME = words(
    """list tuple dict set frozenset sorted reversed iter copy deepcopy cast filter concat sort
    toSorted reverse flat from of assign structuredClone resolve all gather allSettled race
    wait_for shield create_task ensure_future run run_until_complete result catch finally
    values model_dump asdict model_copy vars Map Set chain deque OrderedDict fromkeys union
    to_dict toJSON MappingProxyType"""
)
# The result is a sequence of pairs, of which the second is an element of the input.
PAIRS = words("""items entries enumerate zip""")
# The result is one element of the receiver.
ELEMENT = words("""get pop shift at find findLast next get_nowait popleft setdefault""")
# The result is text made from the receiver and the arguments.
TEXT = words(
    """str repr String join format format_map replace replaceAll sub strip lstrip rstrip trim
    trimStart trimEnd dedent cleandoc indent dumps dump safe_dump stringify decode encode
    toString split splitlines lower upper toLowerCase toUpperCase padStart padEnd ljust rjust
    escape substitute safe_substitute render render_async int float round Number floor min max
    removeprefix removesuffix keys getvalue"""
)
# The method reads from its receiver, as a field would.
READS = words(
    """read readline readlines readexactly readuntil read_nonblocking aread communicate recv text
    json fetchall all toArray to_list iter_content iter_lines aiter_bytes aiter_text
    aiter_lines getReader arrayBuffer"""
)
# The method calls its argument with each element of the receiver.
EACH = words("""map flatMap forEach filter find findLast some every sort toSorted""")
# The result is its argument written as JSON.
SERIALISERS = words("dumps stringify")
ORDERINGS = words("< <= > >=")
ENDLESS = words("Infinity POSITIVE_INFINITY MAX_SAFE_INTEGER inf maxsize")
