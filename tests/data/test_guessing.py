import numpy as np
import pandas as pd
import pytest

from linear_playground.core import prepare, read_table
from linear_playground.core.data.columns import describe
from linear_playground.core.data.guessing import likely_targets


def guess(names):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(40, len(names.split()))), columns=names.split())
    return likely_targets(frame, describe(frame))[0]


@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("samples/auto_mpg.csv", "mpg"),
        ("samples/penguins.csv", "species"),
        ("samples/titanic.csv", "survived"),
        ("samples/housing.csv.gz", "median_house_value"),
        ("samples/bikes.csv.gz", "count"),
        ("samples/diabetes.csv", "progression"),
        ("samples/wine.csv", "cultivar"),
        ("reference/default.csv", "default"),
        ("reference/hitters.csv", "Salary"),
        ("reference/credit.csv", "Balance"),
        ("reference/vowel_train.csv", "y"),
        ("wild/islr_auto.data", "mpg"),
        ("wild/islr_heart.csv", "AHD"),
        ("wild/seoul_bike_cp1252.csv", "Rented Bike Count"),
    ],
)
def test_the_guess_is_the_usual_target_of_a_known_file(shared, file, target):
    frame = read_table(shared / file).frame
    assert likely_targets(frame, describe(frame), file)[0] == target


@pytest.mark.parametrize(
    ("names", "target"),
    [
        ("Survived Pclass Age Fare Embarked", "Survived"),
        ("carat depth table price x y z", "price"),
        ("total_bill tip smoker size", "tip"),
        ("rooms median_house_value ocean_proximity", "median_house_value"),
        ("a target b", "target"),
        ("price advertising sales", "sales"),
        ("credit_score age balance repaid", "repaid"),
        ("age EstimatedSalary Purchased", "Purchased"),
        ("height weight year", "height"),
    ],
)
def test_names_and_places_decide_the_guess(names, target):
    assert guess(names) == target


def test_prepare_still_takes_the_last_column():
    assert prepare(pd.DataFrame({"price": [1, 2, 4], "year": [2001, 2005, 2003]})).target.name == "year"
