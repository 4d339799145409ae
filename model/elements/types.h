/* model/elements/types.h: the list of element types. A new one is a file in this folder and a line here. */
#ifndef MODEL_ELEMENTS_TYPES_H
#define MODEL_ELEMENTS_TYPES_H
#include "model/element.h"

/* In the order of the format's reference. */
// clang-format off
#define MB_ELEMENT_TYPES(TYPE) \
    TYPE(mb_displacement_measure) \
    TYPE(mb_velocity_measure) \
    TYPE(mb_distance_measure) \
    TYPE(mb_distance_rate_measure) \
    TYPE(mb_angle_measure) \
    TYPE(mb_angular_rate_measure) \
    TYPE(mb_angular_velocity_measure) \
    TYPE(mb_direction_measure) \
    TYPE(mb_acceleration_measure) \
    TYPE(mb_euler_parameter_measure) \
    TYPE(mb_flex_displacement_measure) \
    TYPE(mb_fixed_joint) \
    TYPE(mb_spherical_joint) \
    TYPE(mb_revolute_joint) \
    TYPE(mb_cylindrical_joint) \
    TYPE(mb_prismatic_joint) \
    TYPE(mb_generic_joint) \
    TYPE(mb_spring_damper) \
    TYPE(mb_torsion_spring) \
    TYPE(mb_bushing) \
    TYPE(mb_constant_force) \
    TYPE(mb_constant_torque) \
    TYPE(mb_expression_force) \
    TYPE(mb_expression_torque) \
    TYPE(mb_curve_force) \
    TYPE(mb_curve_torque) \
    TYPE(mb_contact) \
    TYPE(mb_mesh_contact) \
    TYPE(mb_impact) \
    TYPE(mb_stop) \
    TYPE(mb_sensor) \
    TYPE(mb_driver) \
    TYPE(mb_external_gear) \
    TYPE(mb_internal_gear) \
    TYPE(mb_bevel_gear) \
    TYPE(mb_ratio_gear) \
    TYPE(mb_output)
// clang-format on

#define MB_DECLARE_TYPE(name) extern const mb_element_type name;
MB_ELEMENT_TYPES(MB_DECLARE_TYPE)
#endif
