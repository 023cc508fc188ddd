using System.Globalization;
using System.Text.RegularExpressions;
using IndexSim.Core;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>
/// A named engine's options, in its own vocabulary, being translated into settings. A vocabulary asks for each option
/// that it knows; those that it never asks for are the ones that the model ignores.
/// </summary>
internal sealed partial class EngineOptions(Node options, string path, Binder binder)
{
    private readonly List<string> _known = [];
    private readonly List<string> _ignoredWithin = [];

    /// <summary>The translation so far. Each value has the origin of the option that it came from.</summary>
    public Node Settings { get; private set; } = Node.EmptyObject(options.Origin);

    /// <summary>Says where an option is modelled only in part.</summary>
    public List<string> Notes { get; } = [];

    /// <summary>The options that change the real engine's cost, but not the model's. Each has a note.</summary>
    public List<string> NotModelled { get; } = [];

    public IEnumerable<string> Ignored =>
        options
            .Members.Select(option => option.Key)
            .Where(name => !_known.Exists(known => Spelling.Same(known, name)))
            .Concat(_ignoredWithin);

    public IReadOnlyList<string> Known => _known;

    /// <summary>The option, if it was given.</summary>
    public Node? this[string name]
    {
        get
        {
            _known.Add(name);
            return options[name];
        }
    }

    /// <summary>An option that means just what a setting does, and is written in the same way.</summary>
    public void Copy(string name, string setting)
    {
        if (this[name] is { } value)
        {
            Settings = Settings.With(setting, value);
        }
    }

    /// <summary>
    /// Copies a size or a limit. Engines read "64MB" as 64 MiB. They also spell "never" as a huge number, so a number
    /// beyond the most that the setting takes is read as that most.
    /// </summary>
    public void CopyAmount(string name, string setting, double most = double.PositiveInfinity)
    {
        if (this[name] is not { } value)
        {
            return;
        }

        if (CostlyOption.Number(value.Text) > most)
        {
            Set(setting, most, name);
        }
        else
        {
            Settings = Settings.With(setting, value with { Text = WithBinaryUnit(value.Text) });
        }
    }

    /// <summary>
    /// Sets a setting on account of an option. A null value does nothing, so that a missing option can pass through.
    /// </summary>
    public void Set(string setting, object? value, string because)
    {
        if (value is not null)
        {
            string text = value is Duration time
                ? Quantity.Write(time)
                : Convert.ToString(value, CultureInfo.InvariantCulture)!;
            Settings = Settings.With(setting, Node.String(text, (options[because] ?? options).Origin));
        }
    }

    /// <summary>Chooses a policy on account of an option. Its own keys are translated from other options.</summary>
    public void SetPolicy(string setting, string type, Node keys, string because) =>
        Settings = Settings.With(setting, keys.With("type", Node.String(type, options[because]!.Origin)));

    /// <summary>
    /// Reads an option with a function that throws <see cref="FormatException"/> for a bad value. Null if it is missing
    /// or bad.
    /// </summary>
    public T? Read<T>(string name, Func<string, T> read)
        where T : struct
    {
        if (this[name] is not { } value)
        {
            return null;
        }

        try
        {
            if (!value.IsScalar)
            {
                throw new FormatException("Expected one value, written as in the engine's own file.");
            }

            return read(value.Text.Trim());
        }
        catch (FormatException error)
        {
            binder.Report(value, Binder.Join(path, name), $"Cannot use {value.Describe()}. {error.Message}");
            return null;
        }
    }

    /// <summary>The options inside one that is written as an object or as <c>{a=b;c=d}</c>, if it was given.</summary>
    public EngineOptions? Nested(string name)
    {
        if (this[name] is not { } value)
        {
            return null;
        }

        Node members = value.IsObject ? value : LastOfEachName(OptionString.LenientMembers(value), value.Origin);
        return new EngineOptions(members, Binder.Join(path, name), binder);
    }

    /// <summary>The same, with no options in it if it was not given.</summary>
    public EngineOptions NestedOrEmpty(string name) =>
        Nested(name) ?? new EngineOptions(Node.EmptyObject(options.Origin), path, binder);

    /// <summary>Counts as ignored those of some <see cref="Nested"/> options that have not been asked for.</summary>
    public void IgnoreUnread(string name, EngineOptions nested) =>
        _ignoredWithin.AddRange(nested.Ignored.Select(inner => $"{name}.{inner}"));

    /// <summary>Has another engine's vocabulary translate some options. The last of a name wins.</summary>
    public void Delegate(IVocabulary vocabulary, IEnumerable<(string Name, Node Value)> members)
    {
        var inner = new EngineOptions(LastOfEachName(members, options.Origin), path, binder);
        vocabulary.Translate(inner);
        Settings = inner.Settings.Under(Settings);
        Notes.AddRange(inner.Notes);
        NotModelled.AddRange(inner.NotModelled);
        _ignoredWithin.AddRange(inner.Ignored);
    }

    /// <summary>Notes those of the options that are in effect. The rest are harmless, and count as ignored.</summary>
    public void NoteGaps(IEnumerable<CostlyOption> gaps)
    {
        foreach (CostlyOption gap in gaps)
        {
            if (options[gap.Name] is { } value && gap.IsInEffect(value.Text.Trim()))
            {
                NoteGap(gap.Name, gap.Instead, gap.Spoils);
            }
        }
    }

    /// <summary>Says that an option is not followed, what the model does instead and which figures suffer.</summary>
    public void NoteGap(string name, string instead, string spoils)
    {
        string value = this[name] is { IsScalar: true } given ? $"={Spelling.Shorten(given.Text)}" : "";
        NotModelled.Add(name);
        Notes.Add($"{name}{value} is not modelled: {instead}. That spoils {spoils}.");
    }

    public double? Number(string name, Unit unit = Unit.Number) => Read(name, text => Quantity.Read(text, unit));

    public double? Bytes(string name) => Read(name, text => Quantity.Read(WithBinaryUnit(text), Unit.Bytes));

    public bool? Flag(string name) => Read(name, ValueReader.ReadFlag);

    /// <summary>An option whose values are a few names, matched whatever their case.</summary>
    public T? Choice<T>(string name, params (string Name, T Value)[] choices)
        where T : struct => Read(name, text => Choose(text, choices));

    /// <summary>One of MySQL's enumerations, whose values may also be given by their place, counted from 0.</summary>
    public T? Enumeration<T>(string name, params (string Name, T Value)[] choices)
        where T : struct =>
        Read(name, text =>
            uint.TryParse(text, CultureInfo.InvariantCulture, out uint place) && place < choices.Length
                ? choices[place].Value
                : Choose(text, choices)
        );

    /// <summary>Engines read only the first letter of a unit, so their KB, MB and GB are binary.</summary>
    public static string WithBinaryUnit(string size) => DecimalLookingSize().Replace(size, "$1");

    public static T Choose<T>(string text, params (string Name, T Value)[] choices)
    {
        foreach ((string name, T value) in choices)
        {
            if (Spelling.Same(name, text))
            {
                return value;
            }
        }

        throw new FormatException(Spelling.Suggest(text, choices.Select(choice => choice.Name)));
    }

    [GeneratedRegex(@"^([0-9.]+\s*[KMGTP])B$", RegexOptions.IgnoreCase)]
    private static partial Regex DecimalLookingSize();

    private static Node LastOfEachName(IEnumerable<(string Name, Node Value)> members, Origin origin) =>
        members.Aggregate(Node.EmptyObject(origin), (all, member) => all.With(member.Name, member.Value));
}
