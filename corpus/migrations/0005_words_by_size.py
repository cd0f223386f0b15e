from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0004_held_out_index"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="word",
            index=models.Index(fields=["corpus", "-size", "name"], name="words_by_size"),
        ),
    ]
