from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0003_repeats_and_contractions"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="instance",
            index=models.Index(
                condition=models.Q(("split", "train"), _negated=True), fields=["source", "split"], name="held_out"
            ),
        ),
    ]
