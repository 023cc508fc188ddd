using System.Globalization;
using IndexSim.Core;
using IndexSim.Studies.Reading;
using IndexSim.Studies.Settings;

namespace IndexSim.Studies.Options;

/// <summary>
/// A named engine's options, in its own vocabulary, being translated into settings. A vocabulary asks for each option
/// that it knows; those that it never asks for are the ones that the model ignores.
/// </summary>
internal sealed class EngineOptions(Node options, string path, Binder binder)
{
    private readonly List<string> _known = [];
    private readonly List<string> _ignoredWithin = [];

    /// <summary>The translation so far. Each value has the origin of the option that it came from.</summary>
    public Node Settings { get; private set; } = Node.EmptyObject(options.Origin);

    /// <summary>Says where an option is modelled only in part.</summary>
    public List<string> Notes { get; } = [];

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
        _ignoredWithin.AddRange(inner.Ignored);
    }

    /// <summary>An option that the model follows only at one value.</summary>
    public void NoteUnless(string name, double modelled, string instead)
    {
        if (Number(name) is { } value && value != modelled)
        {
            Notes.Add($"{name} is not modelled: {instead}.");
        }
    }

    public double? Number(string name, Unit unit = Unit.Number) => Read(name, text => Quantity.Read(text, unit));

    public bool? Flag(string name) => Read(name, ValueReader.ReadFlag);

    /// <summary>An option whose values are a few names, matched whatever their case.</summary>
    public T? Choice<T>(string name, params (string Name, T Value)[] choices)
        where T : struct => Read(name, text => Choose(text, choices));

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

    private static Node LastOfEachName(IEnumerable<(string Name, Node Value)> members, Origin origin) =>
        members.Aggregate(Node.EmptyObject(origin), (all, member) => all.With(member.Name, member.Value));
}
