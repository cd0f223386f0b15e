import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Counted',
            fields=[
                ('word', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='counted', serialize=False, to='corpus.word')),
                ('revision', models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name='Demo',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('loaded', models.BooleanField(default=False)),
                ('corpus', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='corpus.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('conditions', models.JSONField()),
                ('notation', models.TextField()),
                ('key', models.CharField(max_length=32)),
                ('pending', models.BooleanField(default=False)),
                ('right', models.PositiveIntegerField(default=0)),
                ('wrong', models.PositiveIntegerField(default=0)),
                ('missed', models.PositiveIntegerField(default=0)),
                ('rest', models.PositiveIntegerField(default=0)),
                ('dev_right', models.PositiveIntegerField(default=0)),
                ('dev_wrong', models.PositiveIntegerField(default=0)),
                ('passes_filter', models.BooleanField(default=False)),
                ('passes_evidence', models.BooleanField(default=False)),
                ('proposed', models.BooleanField(default=False, help_text='By the relational learner.')),
                ('outcome', models.CharField(blank=True, max_length=10)),
                ('decision', models.CharField(blank=True, max_length=10)),
                ('version', models.PositiveIntegerField(default=0)),
                ('kind', models.CharField(choices=[('decisive', 'Decisive'), ('evidence', 'Evidence')], default='decisive', max_length=10)),
                ('rank', models.PositiveIntegerField(blank=True, null=True)),
                ('status', models.GeneratedField(db_persist=True, expression=models.Case(models.When(superseded_by__isnull=False, then=models.Value('superseded')), models.When(models.Q(('outcome', ''), _negated=True), then='outcome'), models.When(models.Q(('passes_filter', True), ('passes_evidence', True), ('proposed', True), ('author__isnull', False), _connector='OR'), then=models.Value('selected')), default=models.Value('dropped')), output_field=models.CharField(choices=[('superseded', 'Superseded'), ('disputed', 'Disputed'), ('rejected', 'Rejected'), ('accepted', 'Accepted'), ('selected', 'Selected'), ('dropped', 'Dropped')], max_length=10))),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='corpus.corpus')),
                ('sense', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='corpus.sense')),
                ('superseded_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='sources', to='rules.rule')),
                ('word', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rules', to='corpus.word')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('action', models.CharField(choices=[('verdict', 'Verdict'), ('write', 'Write'), ('edit', 'Edit'), ('merge', 'Merge'), ('supersede', 'Supersede'), ('restore', 'Restore'), ('decide', 'Decide'), ('order', 'Order'), ('kind', 'Kind'), ('merge_sense', 'Merge Sense'), ('follow', 'Follow'), ('undo', 'Undo')], max_length=12)),
                ('before', models.JSONField(default=dict)),
                ('after', models.JSONField(default=dict)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('actor', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('cause', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='effects', to='rules.event')),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='events', to='corpus.corpus')),
                ('sense', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='events', to='corpus.sense')),
                ('undoes', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='undone_by', to='rules.event')),
                ('rule', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='events', to='rules.rule')),
            ],
        ),
        migrations.CreateModel(
            name='Run',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('learner', models.CharField(max_length=20)),
                ('options', models.JSONField(default=dict)),
                ('words', models.JSONField(default=list)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('finished', models.DateTimeField(blank=True, null=True)),
                ('totals', models.JSONField(default=dict)),
                ('author', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='corpus.corpus')),
                ('job', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='run', to='jobs.job')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempt', models.PositiveIntegerField(default=1)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('state', models.CharField(choices=[('writing', 'Writing'), ('written', 'Written'), ('current', 'Current'), ('past', 'Past')], default='writing', max_length=7)),
                ('initial_instances', models.PositiveIntegerField(default=0)),
                ('initial_senses', models.PositiveIntegerField(default=0)),
                ('instances', models.PositiveIntegerField(default=0)),
                ('senses', models.PositiveIntegerField(default=0)),
                ('majority', models.PositiveIntegerField(default=0)),
                ('tree_count', models.PositiveIntegerField(default=0)),
                ('branches', models.PositiveIntegerField(default=0)),
                ('usable', models.PositiveIntegerField(default=0)),
                ('rules', models.PositiveIntegerField(default=0)),
                ('selected', models.PositiveIntegerField(default=0)),
                ('run', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='rules.run')),
                ('word', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='studies', to='corpus.word')),
            ],
        ),
        migrations.CreateModel(
            name='Origin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('learner', models.CharField(max_length=20)),
                ('setting', models.CharField(blank=True, max_length=4)),
                ('min_count', models.PositiveIntegerField(blank=True, null=True)),
                ('confidence', models.FloatField(blank=True, null=True)),
                ('selected', models.BooleanField(default=False)),
                ('evident', models.BooleanField(default=False)),
                ('known_right', models.PositiveIntegerField(default=0)),
                ('known_wrong', models.PositiveIntegerField(default=0)),
                ('known_missed', models.PositiveIntegerField(default=0)),
                ('known_rest', models.PositiveIntegerField(default=0)),
                ('unknown_right', models.PositiveIntegerField(default=0)),
                ('unknown_wrong', models.PositiveIntegerField(default=0)),
                ('unknown_missed', models.PositiveIntegerField(default=0)),
                ('unknown_rest', models.PositiveIntegerField(default=0)),
                ('weight', models.FloatField(blank=True, null=True)),
                ('order', models.PositiveIntegerField(blank=True, null=True)),
                ('rule', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='origins', to='rules.rule')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='origins', to='rules.study')),
            ],
        ),
        migrations.CreateModel(
            name='Tree',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('setting', models.CharField(max_length=4)),
                ('min_count', models.PositiveIntegerField()),
                ('confidence', models.FloatField()),
                ('branches', models.PositiveIntegerField()),
                ('selected', models.PositiveIntegerField()),
                ('structure', models.BinaryField()),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='trees', to='rules.study')),
            ],
        ),
        migrations.CreateModel(
            name='Verdict',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('useful', models.BooleanField()),
                ('unexpected', models.BooleanField()),
                ('comment', models.TextField(blank=True)),
                ('updated', models.DateTimeField()),
                ('rule', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='verdicts', to='rules.rule')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='verdicts', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Release',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('status', models.CharField(choices=[('accepted', 'Accepted rules'), ('selected', 'Accepted rules and those awaiting review')], max_length=10)),
                ('note', models.CharField(blank=True, max_length=500)),
                ('created', models.DateTimeField()),
                ('rule_count', models.PositiveIntegerField()),
                ('word_count', models.PositiveIntegerField()),
                ('summary', models.JSONField()),
                ('digest', models.CharField(max_length=64)),
                ('document', models.TextField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='releases', to='corpus.corpus')),
                ('publisher', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-number'],
                'constraints': [models.UniqueConstraint(fields=('corpus', 'number'), name='one_release_a_number')],
            },
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(fields=['word', 'status', 'pending'], name='rules_of_a_word'),
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(fields=['corpus', 'status', 'word', 'pending'], name='rules_of_a_corpus'),
        ),
        migrations.AddIndex(
            model_name='rule',
            index=models.Index(fields=['corpus', 'right', 'wrong', 'missed', 'rest', 'status', 'pending'], name='rules_by_counts'),
        ),
        migrations.AddConstraint(
            model_name='rule',
            constraint=models.UniqueConstraint(fields=('word', 'key'), name='one_rule_a_content'),
        ),
        migrations.AddConstraint(
            model_name='rule',
            constraint=models.CheckConstraint(condition=models.Q(('superseded_by', models.F('id')), _negated=True), name='no_rule_supersedes_itself'),
        ),
        migrations.AddIndex(
            model_name='event',
            index=models.Index(fields=['actor', 'corpus', '-id'], name='latest_events_of_a_user'),
        ),
        migrations.AddConstraint(
            model_name='event',
            constraint=models.CheckConstraint(condition=models.Q(models.Q(('rule__isnull', True), ('sense__isnull', False)), models.Q(('rule__isnull', False), ('sense__isnull', True)), _connector='OR'), name='event_has_one_subject'),
        ),
        migrations.AddIndex(
            model_name='study',
            index=models.Index(fields=['run', 'state'], name='studies_of_a_run'),
        ),
        migrations.AddConstraint(
            model_name='study',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'writing'), _negated=True), fields=('run', 'word'), name='one_study_a_word'),
        ),
        migrations.AddConstraint(
            model_name='tree',
            constraint=models.UniqueConstraint(fields=('study', 'setting', 'min_count', 'confidence'), name='one_tree_a_variant'),
        ),
        migrations.AddConstraint(
            model_name='verdict',
            constraint=models.UniqueConstraint(fields=('rule', 'user'), name='one_verdict_a_user'),
        ),
    ]
