import importlib
import pkgutil

import faker.providers.person

from books.vocabulary import vocabulary

KNOWN = vocabulary()


def test_a_word_that_is_a_name_in_any_of_fakers_locales_is_guarded():
    names = set()
    for module in pkgutil.iter_modules(faker.providers.person.__path__):
        provider = importlib.import_module(f"faker.providers.person.{module.name}").Provider
        lists = [
            value for key, value in vars(provider).items() if "names" in key and isinstance(value, tuple | list | dict)
        ]
        names.update(name.lower() for values in lists for name in values if isinstance(name, str))
    assert len(names) > 30_000
    assert (KNOWN.standalone & names) - KNOWN.guarded - KNOWN.months == set()


def test_common_names_that_are_words_do_not_stand_alone():
    assert not KNOWN.standalone & {"bill", "mark", "grant", "price", "may", "will", "green", "baker", "long", "summer"}


def test_guarded_words_are_listed_elsewhere():
    assert KNOWN.guarded <= KNOWN.standalone
    assert KNOWN.firm_words <= KNOWN.terms


def test_a_generic_payee_is_no_identity():
    assert KNOWN.is_generic("Bank") and KNOWN.is_generic("PAYROLL TAX 2")
    assert not KNOWN.is_generic("Fresh Start") and not KNOWN.is_generic("The Office")
