using IndexSim.Core.Settings;

namespace IndexSim.Core;

/// <summary>
/// How a number is written in a scenario. Times, flags, names and choices are known by their property's type.
/// </summary>
public enum Unit
{
    Count,
    Bytes,
    BytesPerSecond,

    /// <summary>From 0 to 1, or a percentage.</summary>
    Share,

    /// <summary>A plain number or a percentage.</summary>
    Number,

    /// <summary>A number, or a time or size that is read as seconds or bytes.</summary>
    Any,
}

/// <summary>
/// Declares a scenario key. The property's name, type and initial value are the key's name, type and default; parsing,
/// checking and listing all follow from this one declaration. A nullable number may be written as "auto".
/// </summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class SettingAttribute(string description, Unit unit = Unit.Count) : Attribute
{
    public string Description => description;

    public Unit Unit => unit;

    /// <summary>The key's name, if it is not the property's.</summary>
    public string? Key { get; init; }

    /// <summary>What the number measures, if a datasheet would print a word or a sign beside it.</summary>
    public FigureKind Kind { get; init; }

    /// <summary>The least value allowed; for a time, in seconds.</summary>
    public double Min { get; init; }

    /// <summary>The greatest value allowed; for a time, in seconds.</summary>
    public double Max { get; init; } = unit == Unit.Share ? 1 : 1e18;
}

/// <summary>
/// Marks a property whose own settings are written among its owner's keys, so that models can share a group of them.
/// </summary>
[AttributeUsage(AttributeTargets.Property)]
public sealed class InlineAttribute : Attribute;
