import django.core.validators
import django.db.models.deletion
import wsdreview.accounts.models
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(error_messages={'unique': 'A corpus of this name already exists.'}, max_length=80, unique=True, validators=[django.core.validators.RegexValidator('\\A\\w[\\w .-]*\\Z', 'Use letters, digits, spaces, full stops, hyphens and underscores.')])),
                ('description', models.TextField(blank=True, max_length=2000)),
                ('language', models.CharField(default='en', max_length=12, validators=[django.core.validators.RegexValidator('\\A[a-z]{2,3}\\Z', 'Use a language code, such as en, pt or zh.')])),
                ('target_language', models.CharField(blank=True, max_length=12, validators=[django.core.validators.RegexValidator('\\A[a-z]{2,3}\\Z', 'Use a language code, such as en, pt or zh.')])),
                ('tagset', models.CharField(blank=True, max_length=12)),
                ('verdicts_needed', models.PositiveSmallIntegerField(default=1, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(20)])),
                ('created', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['name'],
                'constraints': [models.CheckConstraint(condition=models.Q(('verdicts_needed__gte', 1)), name='corpus_needs_a_verdict')],
            },
        ),
        migrations.CreateModel(
            name='DevSplit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('share', models.FloatField()),
                ('seed', models.PositiveIntegerField()),
                ('instance_ids', models.JSONField()),
                ('corpus', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='dev_split', to='corpus.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=255)),
                ('digest', models.CharField(max_length=64)),
                ('files', models.JSONField(default=list)),
                ('words', models.JSONField(default=list)),
                ('split', models.CharField(default='train', max_length=5)),
                ('size', models.PositiveIntegerField(default=0)),
                ('lacks', models.JSONField(default=list)),
                ('attempt', models.CharField(blank=True, db_index=True, max_length=40)),
                ('new_senses', models.JSONField(default=list)),
                ('done', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='corpus.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Invitation',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('expires', models.DateTimeField(default=wsdreview.accounts.models.in_a_week)),
                ('note', models.CharField(blank=True, max_length=80)),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Reader'), (2, 'Annotator'), (3, 'Manager')])),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='invitations', to='corpus.corpus')),
                ('issuer', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='ParallelText',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=80, validators=[django.core.validators.RegexValidator('\\A\\w[\\w .-]*\\Z', 'Use letters, digits, spaces, full stops, hyphens and underscores.')])),
                ('source_language', models.CharField(max_length=12)),
                ('target_language', models.CharField(max_length=12)),
                ('shared', models.BooleanField(default=False)),
                ('size', models.PositiveIntegerField()),
                ('digest', models.CharField(max_length=64)),
                ('attempt', models.CharField(blank=True, max_length=50)),
                ('done', models.BooleanField(default=False)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('corpus', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='parallel_texts', to='corpus.corpus')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='PairBatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('pairs', models.JSONField()),
                ('text', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='batches', to='corpus.paralleltext')),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('forms', models.JSONField()),
                ('lemmas', models.JSONField(default=list)),
                ('tags', models.JSONField(default=list)),
                ('heads', models.JSONField(default=list)),
                ('relations', models.JSONField(default=list)),
                ('tagset', models.CharField(blank=True, max_length=12)),
                ('context', models.JSONField(default=list)),
                ('translation', models.TextField(blank=True)),
                ('before', models.TextField(blank=True)),
                ('after', models.TextField(blank=True)),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sentences', to='corpus.import')),
            ],
        ),
        migrations.CreateModel(
            name='Word',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('lemma', models.CharField(max_length=200)),
                ('pos', models.CharField(blank=True, max_length=12)),
                ('size', models.PositiveIntegerField(default=0)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='words', to='corpus.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='StoredColumn',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('revision', models.PositiveIntegerField()),
                ('vocabulary', models.JSONField()),
                ('sizes', models.BinaryField()),
                ('codes', models.BinaryField()),
                ('word', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='columns', to='corpus.word')),
            ],
        ),
        migrations.CreateModel(
            name='Sense',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.CharField(max_length=200)),
                ('gloss', models.TextField(blank=True)),
                ('translations', models.JSONField(blank=True, default=list)),
                ('merged_into', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='merged', to='corpus.sense')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='senses', to='corpus.word')),
            ],
        ),
        migrations.CreateModel(
            name='Instance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('position', models.PositiveIntegerField()),
                ('sense_ids', models.JSONField(default=list)),
                ('external_id', models.CharField(blank=True, max_length=200)),
                ('split', models.CharField(choices=[('train', 'Train'), ('dev', 'Dev'), ('test', 'Test')], default='train', max_length=5)),
                ('confidence', models.FloatField(blank=True, null=True)),
                ('source', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='instances', to='corpus.import')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='instances', to='corpus.sentence')),
                ('word', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='instances', to='corpus.word')),
            ],
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('retag', 'Retag'), ('confirm', 'Confirm'), ('describe', 'Describe'), ('undo', 'Undo')], max_length=10)),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('summary', models.TextField()),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('undoes', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='corpus.change')),
                ('instance', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='corpus.instance')),
                ('sense', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='corpus.sense')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='corpus.word')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Reader'), (2, 'Annotator'), (3, 'Manager')])),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to='corpus.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('corpus', 'user'), name='one_role_a_member')],
            },
        ),
        migrations.AddConstraint(
            model_name='paralleltext',
            constraint=models.UniqueConstraint(condition=models.Q(('done', True)), fields=('name',), name='one_text_a_name'),
        ),
        migrations.AddConstraint(
            model_name='pairbatch',
            constraint=models.UniqueConstraint(fields=('text', 'number'), name='one_batch_a_number'),
        ),
        migrations.AddConstraint(
            model_name='word',
            constraint=models.UniqueConstraint(fields=('corpus', 'name'), name='one_word_a_name'),
        ),
        migrations.AddConstraint(
            model_name='storedcolumn',
            constraint=models.UniqueConstraint(fields=('word', 'revision', 'name'), name='one_column_a_revision'),
        ),
        migrations.AddConstraint(
            model_name='sense',
            constraint=models.UniqueConstraint(fields=('word', 'label'), name='one_sense_a_label'),
        ),
        migrations.AddIndex(
            model_name='instance',
            index=models.Index(fields=['word', 'sense_ids', 'split', 'source'], name='senses_of_a_word'),
        ),
        migrations.AddIndex(
            model_name='instance',
            index=models.Index(condition=models.Q(('confidence__isnull', False)), fields=['source'], name='automatic_tags'),
        ),
        migrations.AddConstraint(
            model_name='instance',
            constraint=models.UniqueConstraint(condition=models.Q(('external_id', ''), _negated=True), fields=('source', 'word', 'external_id'), name='one_instance_an_external_id'),
        ),
        migrations.AddConstraint(
            model_name='instance',
            constraint=models.CheckConstraint(condition=models.Q(('split__in', ['train', 'dev', 'test'])), name='known_split'),
        ),
        migrations.AddConstraint(
            model_name='change',
            constraint=models.CheckConstraint(condition=models.Q(('instance__isnull', True), ('sense__isnull', True), _connector='XOR'), name='change_has_one_subject'),
        ),
    ]
