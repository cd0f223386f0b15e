from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("corpus", "0002_aliases_and_split_time"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="contractions",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="import",
            name="repeats",
            field=models.JSONField(default=dict),
        ),
    ]
