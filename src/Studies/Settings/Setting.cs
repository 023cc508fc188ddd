using System.Collections.Concurrent;
using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using IndexSim.Core;
using IndexSim.Core.Settings;

namespace IndexSim.Studies;

/// <summary>One key of a settings type, as its <see cref="SettingAttribute"/> declares it.</summary>
public sealed class Setting
{
    private static readonly ConcurrentDictionary<Type, Setting[]> ByType = new();

    // The inline groups that lead from the settings object to the one that has the property.
    private readonly PropertyInfo[] _groups;
    private readonly PropertyInfo _property;

    // For a key that chooses a policy, the property that holds one which the key's enum has no name for.
    private readonly PropertyInfo? _policy;

    private Setting(PropertyInfo[] groups, PropertyInfo property, SettingAttribute declared)
    {
        _groups = groups;
        _property = property;
        Declared = declared;
        if (property.GetCustomAttribute<PolicyAttribute>() is { } opened)
        {
            _policy = property.DeclaringType!.GetProperty(opened.Property);
        }

        Key = declared.Key ?? Names.Camel(property.Name);
        Type = Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;
    }

    public string Key { get; }

    public SettingAttribute Declared { get; }

    /// <summary>The property's type, without its nullability.</summary>
    public Type Type { get; }

    /// <summary>Whether the value may be "auto".</summary>
    public bool IsOptional => Type != _property.PropertyType;

    /// <summary>The names of the choices, if the value is one of a few.</summary>
    public IReadOnlyList<string> Choices =>
        Type.IsEnum ? [.. Enum.GetValues(Type).Cast<Enum>().Select(Names.Dashed)] : [];

    /// <summary>For a list of settings objects, their type.</summary>
    public Type? ItemType =>
        Type.IsGenericType && Type.GetGenericTypeDefinition() == typeof(IReadOnlyList<>)
            ? Type.GenericTypeArguments[0]
            : null;

    /// <summary>Whether the value is an object with settings of its own.</summary>
    public bool IsGroup => ItemType is null && Of(Type).Count > 0;

    /// <summary>A type's settings, those of the most derived class first.</summary>
    public static IReadOnlyList<Setting> Of(Type type) => ByType.GetOrAdd(type, static type => [.. Find(type, [])]);

    public static Setting? Find(Type type, string key) =>
        Of(type).FirstOrDefault(setting => Spelling.Same(setting.Key, key));

    /// <summary>Every setting as it would be written in a scenario. Reading the result gives equal settings.</summary>
    public static JsonObject Write(object settings) =>
        new(
            Of(settings.GetType())
                .Select(setting => KeyValuePair.Create(setting.Key, setting.Written(settings)))
                .Where(pair => pair.Value is not null)
        );

    public object? Get(object settings) => _property.GetValue(Owner(settings));

    /// <summary>The value as it would be written in a scenario; null for text that was not given.</summary>
    public JsonNode? Written(object settings) =>
        (GetPolicy(settings) ?? Get(settings)) switch
        {
            PolicySettings policy => Written(policy),
            null => IsOptional && Declared.Unit != Unit.Any ? "auto" : null,
            bool flag => flag,
            string text => text,
            Enum choice => Names.Dashed(choice),
            Duration time => Quantity.Write(time),
            SizeOrShare part => part.Share > 0 ? part.Share : Quantity.WriteSize(part.Bytes),
            int whole => Written(whole),
            long whole => Written(whole),
            double rate when IsWholeRate(rate) => $"{Quantity.WriteSize((long)rate)}/s",
            double number => number,
            IEnumerable<object> items => new JsonArray([.. items.Select(Write)]),
            var group => Write(group),
        };

    /// <summary>The value as text, for a listing.</summary>
    public string Text(object settings) =>
        Written(settings) switch
        {
            null => "",
            var value when value.GetValueKind() == JsonValueKind.String => value.GetValue<string>(),
            var value => value.ToJsonString(),
        };

    /// <summary>The type that declares it, which several models may share.</summary>
    internal Type Group => _property.DeclaringType!;

    /// <summary>If the key chooses a policy, the abstract record from which the settings of each one derive.</summary>
    internal Type? PolicyFamily => _policy?.PropertyType;

    internal string PropertyName => _property.Name;

    /// <summary>Lists are equal only by reference, so it takes their text to tell.</summary>
    internal bool Differs(object settings, object other) =>
        !Equals(Get(settings), Get(other)) && Text(settings) != Text(other);

    internal PolicySettings? GetPolicy(object settings) => (PolicySettings?)_policy?.GetValue(Owner(settings));

    internal void SetPolicy(object settings, PolicySettings policy) => _policy!.SetValue(Owner(settings), policy);

    /// <summary>The settings object and each of its inline groups.</summary>
    internal static IEnumerable<object> Owners(object settings) =>
        Of(settings.GetType())
            .Select(setting => setting.Owner(settings))
            .Prepend(settings)
            .Distinct(ReferenceEqualityComparer.Instance)!;

    internal object Owner(object settings) => _groups.Aggregate(settings, (owner, group) => group.GetValue(owner)!);

    internal void Set(object settings, object? value) => _property.SetValue(Owner(settings), value);

    private static IEnumerable<Setting> Find(Type type, PropertyInfo[] groups)
    {
        IEnumerable<PropertyInfo> properties = type.GetProperties(BindingFlags.Public | BindingFlags.Instance)
            .OrderByDescending(property => Depth(property.DeclaringType))
            .ThenBy(property => property.MetadataToken);
        return properties.SelectMany(property => DeclaredBy(property, groups));
    }

    private static IEnumerable<Setting> DeclaredBy(PropertyInfo property, PropertyInfo[] groups)
    {
        if (property.GetCustomAttribute<SettingAttribute>() is { } declared)
        {
            return [new Setting(groups, property, declared)];
        }

        return property.IsDefined(typeof(InlineAttribute)) ? Find(property.PropertyType, [.. groups, property]) : [];
    }

    private static JsonNode Written(PolicySettings policy)
    {
        JsonObject keys = Write(policy);
        if (keys.Count == 0)
        {
            return policy.Name;
        }

        keys.Insert(0, "type", policy.Name);
        return keys;
    }

    private static int Depth(Type? type) => type is null ? 0 : 1 + Depth(type.BaseType);

    private bool IsWholeRate(double value) => Declared.Unit == Unit.BytesPerSecond && double.IsInteger(value);

    private JsonNode Written(long whole) => Declared.Unit == Unit.Bytes ? Quantity.WriteSize(whole) : whole;
}
