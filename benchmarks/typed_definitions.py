"""A definition for each of CoarseWSD's senses, in the order of its labels. A model wrote them before any was scored."""

DEFINITIONS = {
    "apple": ["an American company that makes computers, phones and software", "the round edible fruit of a tree"],
    "bank": ["an institution that keeps and lends money", "the land along the side of a river or lake"],
    "bow": [
        "the front end of a ship or boat",
        "a weapon for shooting arrows",
        "a stick strung with hair, for playing a violin or cello",
    ],
    "club": [
        "an association of people who share an interest or play a sport",
        "a place where people go at night to drink, dance and hear music",
        "a heavy stick used as a weapon",
    ],
    "deck": ["a floor of a ship", "a raised platform or floor of a house or other building"],
    "hood": [
        "a villain in Marvel comic books",
        "the hinged cover over the engine of a car",
        "a part of a garment that covers the head",
    ],
    "mole": [
        "a small burrowing mammal with dark fur",
        "a spy who works inside an organisation",
        "the unit for an amount of a chemical substance",
        "a Mexican sauce made with chilies",
        "a stone pier or breakwater that protects a harbour",
    ],
    "pound": ["a unit of weight", "the unit of money in Britain and some other countries"],
    "spring": [
        "a place where water flows out of the ground",
        "the season between winter and summer",
        "a coil of metal that returns to its shape after being pressed",
    ],
    "trunk": [
        "the main woody stem of a tree",
        "the compartment for luggage at the back of a car",
        "the body apart from the head and limbs",
    ],
}
