import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.core.domain.message import Message
from tipline.core.text.cleaning import HIDDEN, clean
from tipline.core.text.masking import without_secrets


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("Your code is 482913. Is this message real?", "482913"),
        ("G-482913 is your Google verification code", "G-482913"),
        ("4829 is your login code", "4829"),
        ("They sent me a code. It was 482 913", "482 913"),
        ("Tu código de WhatsApp: 482-913", "482-913"),
        ("OTP for your payment of Rs. 25750 is 90417", "90417"),
        ("ඔබගේ OTP කේතය 482913 වේ", "482913"),
        ("mage pin eka 4829", "4829"),
        ("my password is hunter22", "hunter22"),
        ("CVV: 829", "829"),
        ("ඔබේ කේතය 482913යි", "482913"),
        ("Your OTP for login is 4829", "4829"),
        ("Your OTP is 4800", "4800"),
        ("Use 4829 as your verification code", "4829"),
        ("Tu código de verificación de WhatsApp es 4829", "4829"),
        ("I typed 4111 1111 1111 1111 there", "4111 1111 1111 1111"),
        ("5500-0000-1234-0004", "5500-0000-1234-0004"),
        ("amex 3782 822463 10005", "3782 822463 10005"),
        ("853400937v kiyala dunna", "853400937v"),
        ("mage 198534000937", "198534000937"),
        ("Soy el 12345678Z", "12345678Z"),
        ("mi cédula es 1.023.456.789", "1.023.456.789"),
        ("GOMC800101HDFRRR09", "GOMC800101HDFRRR09"),
        ("it asked for 219-09-9999", "219-09-9999"),
    ],
)
def test_a_code_card_or_identity_number_is_masked_and_nothing_else(text, secret):
    assert Message(text).text == text.replace(secret, HIDDEN)
    assert HIDDEN in clean(Message(text).text).text


@pytest.mark.parametrize(
    "text",
    [
        "Scan this QR code to get 25000 rupees",
        "The Penal Code of 1883 bans it under section 365",
        "Un código de barras que empieza por 729 es de Israel",
        "The debt reached 4 500 000 000 000 in 2019 2020 2021 2022",
        "The ID card will cost 150000 from 2027",
        "A dress code for 1,250,000 pupils",
        "මේ පින්තූරය 2019 දී ගත්තක්",
        "Verificado: 25430 muertos",
        "Penal Code 365 was repealed",
        "The fine under the new code is 2500 rupees",
        "Call 0771234567 for the code",
        "See https://news.example/2024/482913?code=482913",
        "The code for COVID-19 was leaked on 12-03-2020",
    ],
)
def test_amounts_years_phone_numbers_and_links_stay(text):
    assert without_secrets(text) == text


def test_a_card_is_masked_with_the_code_that_follows_it():
    assert without_secrets("my card is 4111111111111111 123") == f"my card is {HIDDEN} {HIDDEN}"


@given(st.lists(st.sampled_from(["code", "pin", "is", "482", "913", "4111", "card", ".", "-", "G", " "])).map(" ".join))
def test_masking_never_lengthens_a_text_or_touches_its_words(text):
    assert len(masked := without_secrets(text)) <= len(text)
    assert all(masked.count(word) == text.count(word) for word in ("code", "pin", "card"))
